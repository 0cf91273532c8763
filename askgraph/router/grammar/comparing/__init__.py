"""Rules that set two sides against each other, and give a figure or a test."""
