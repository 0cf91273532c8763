"""The decision log: a reply comes in, and a line of a file goes out."""
