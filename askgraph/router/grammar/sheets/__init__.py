"""Rules for what is left unsaid, or said of the file itself, where the data is one sheet."""
