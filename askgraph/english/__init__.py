"""English itself: every word list, and the forms of words. It knows no schema."""
