"""Rules for figures: attributes and functions come in, and a `Quantity` goes out."""
