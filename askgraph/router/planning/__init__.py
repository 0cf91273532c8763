"""Stage 6. A request comes in, and a query goes out."""
