"""A rule's graph, found by running its machines from state to state."""
