"""Words come in, and the values in the data that they spell go out."""
