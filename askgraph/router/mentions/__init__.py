"""Stage 5. Tokens come in, and every sense of every run of them goes out."""
