"""Rules for whole sentences: phrases come in, and a `Request` or a query goes out."""
