"""Stage 4. Two meanings come in, and what the one says of the other goes out."""
