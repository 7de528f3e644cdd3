"""A function's text, lowered to a small form of our own with the same meaning, and made to run again."""
