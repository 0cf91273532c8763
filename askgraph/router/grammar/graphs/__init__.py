"""Questions about graphs. Their words are found only where the data has a graph."""
