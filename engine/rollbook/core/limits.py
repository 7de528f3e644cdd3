"""Every stated limit. The manual lists them."""

DICE = 1_000
"""Dice in one roll, or cards in one draw."""

SIDES = 10_000
"""Faces on one die, or cards in one deck."""

DRAWS = 20_000
"""Dice thrown, and steps taken by a loop, while one rule is rolled."""

BRANCHES = 750_000
"""Work for one set of odds. A branch takes a few microseconds, and all work is charged in them."""

FIGHT_BRANCHES = 2_000_000
"""The same, for solving one `take_turns` once its strikes are known."""

CHECK = 200
"""Rolls of the author's own function with which exact odds are compared."""

HANDS = 200_000
"""Different hands that `faces()` or a pick may list."""

STATES = 100_000
"""Different states of one call of a function."""

DEPTH = 64
"""Nested calls or loop steps that are followed in full. Past it, what is too rare to matter may be cut."""

WIDE_DEPTH = 12
"""The same, for a loop so wide that following it in full has taken a quarter of `BRANCHES`."""

QUESTIONS = 256
"""Questions in a row that are always followed, in code that is replayed."""

TAIL = 1e-9
"""The most chance that an open-ended rule may leave unfollowed."""

NOTATION_LENGTH = 300
"""Characters in one piece of dice notation."""

NOTATION_NESTING = 12
"""Brackets inside brackets, in dice notation."""

NOTATION_NUMBER = 1_000_000
"""The size of a number in dice notation."""

CELLS = 10_000
"""Cells in one table."""

TEXT = 2_000
"""Characters in one text input."""

NUMBER = 10**12
"""The size of a number given as an input."""

FILE_BYTES = 1_000_000
"""One rule file, fence or saved character."""

SECONDS = 6
"""Time on the host with no sign of progress, after which a rule is stopped."""
