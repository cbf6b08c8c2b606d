"""What the tasks share in which an agent reads a source, and writes its target from nothing."""
