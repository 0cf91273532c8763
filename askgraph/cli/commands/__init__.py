"""The commands. Each imports what it needs when it runs, so that `ask` starts quickly."""
