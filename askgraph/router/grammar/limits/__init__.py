"""Rules for what is said of a head: a modifier comes in, and a `Limit` goes out."""
