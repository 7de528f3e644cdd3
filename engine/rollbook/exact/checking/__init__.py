"""Comparing what the engine found with the author's own function, untouched."""
