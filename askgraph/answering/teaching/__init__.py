"""A phrase that a user accepts comes in, and lines of the model file go out."""
