"""The games that every book has. What each one exports is offered by name."""

from rollbook.games import starcluster, trek

GAMES = (starcluster, trek)
