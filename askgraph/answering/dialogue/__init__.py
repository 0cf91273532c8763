"""A question and the earlier turns come in, and one verdict goes out."""
