"""A page's random tables, as rules.

A `Grid` is a table as it was written. `layouts` or `weights` finds its ranges and results, `settling` its
dice, and `coverage` checks the one against the other. From those, `recognising` makes a `Table`.

`index` knows the tables by name, `landing` rolls them, and `as_rules` offers them as rules. The browser is
given tables that are already read.
"""
