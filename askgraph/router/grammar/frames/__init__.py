"""Rules for the analytic question: a head and its slots come in, and a `Request` goes out.

The head is the figure or the ranking. Every slot (a split, a restriction, a period) is said of
the events that the head measures, wherever it stands, and of nothing inside another slot.
"""
