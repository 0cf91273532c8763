"""Readers of graphs: nodes and edges come in, and go out as types and link types."""
