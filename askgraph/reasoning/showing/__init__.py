"""A result comes in, and its cells, steps and quotations go out."""
