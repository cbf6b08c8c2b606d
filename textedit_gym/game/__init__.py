"""The game itself: edits, action designs, the expert, and the batch engine that runs them."""
