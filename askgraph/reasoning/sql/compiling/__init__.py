"""A plan to statements, with a file for each kind of node. `compiler.py` holds them together."""
