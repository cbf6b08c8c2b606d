"""Behaviour cloning: examples, the training loop, its checkpoint and its plot."""
