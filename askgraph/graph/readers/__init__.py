"""A source comes in, and goes out as tables of text in a draft. `source.py` is the way in."""
