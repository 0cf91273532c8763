"""The model's expressions come in, and plans go out."""
