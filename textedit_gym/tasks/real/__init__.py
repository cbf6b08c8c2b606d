"""The parts of `TextEdit-v0`, the task on real text."""
