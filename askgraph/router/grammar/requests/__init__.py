"""Rules for what is to be shown: things and figures come in, and a `Request` goes out."""
