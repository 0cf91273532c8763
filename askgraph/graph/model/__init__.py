"""The model file: YAML comes in, and a checked `Model` goes out."""
