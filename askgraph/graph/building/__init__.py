"""A source and its model come in, and a snapshot goes out."""
