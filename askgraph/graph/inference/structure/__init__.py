"""How a table is built: what its rows and cells stand for, and the types that lie inside it."""
