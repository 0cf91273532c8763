"""Checks a saved reply against the data. Start at `checks.py`; docs/verifying.md has the rules."""
