"""Rules for noun phrases: names and nouns come in, and a `Thing` goes out."""
