"""Making a run: one loop, and the algorithms that it drives."""
