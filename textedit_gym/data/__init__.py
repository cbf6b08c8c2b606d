"""Users' own pairs: the files that they come in, their splits, and noise that makes more."""
