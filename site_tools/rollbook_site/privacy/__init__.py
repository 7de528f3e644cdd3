"""What of a book its readers need, so that nothing else is published."""
