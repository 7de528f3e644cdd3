"""Best play: a rule's choices as nodes of its graph, and the advice that comes of solving it."""
