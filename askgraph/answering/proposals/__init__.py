"""Plans proposed from outside for a refused question. Start at `judging.py`; see docs/agents.md."""
