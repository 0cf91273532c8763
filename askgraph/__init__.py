"""Exact, cited answers to English questions about your own data, or a reasoned refusal."""
