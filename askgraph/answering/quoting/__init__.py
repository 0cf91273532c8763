"""A question for the documents comes in, and a query for passages goes out."""
