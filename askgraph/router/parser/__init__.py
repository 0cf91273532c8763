"""Stage 3. Mentions and rules come in, and candidates go out. It holds no rule."""
