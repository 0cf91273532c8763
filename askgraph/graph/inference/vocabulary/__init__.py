"""What a table's words mean: its columns' names and values come in, and settings go out."""
