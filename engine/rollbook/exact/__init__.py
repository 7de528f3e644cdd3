"""The exact interpreter: a rule is replayed once for each combination of answers to its questions."""
