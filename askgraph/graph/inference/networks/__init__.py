"""Recognises graphs: which tables are edge lists, their nodes, direction, weight and kind."""
