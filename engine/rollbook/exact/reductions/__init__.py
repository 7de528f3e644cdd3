"""Passes over a function's form that make fewer states.

Each leaves alone whatever it does not recognise. What it cannot know from the text, such as that a variable
holds whole numbers, it tests as the code runs, and if that fails the work starts again without it. Each can
be switched off by its name, for one variable, one function or all.
"""

NAMES = ("notes", "lists", "regions", "counters", "rounds", "fields")
