"""Stage 7. The rules: phrases come in, and the meaning of a longer phrase goes out.

Every module below this package is found and loaded, so a new one needs no registering.
"""
