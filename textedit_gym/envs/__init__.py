"""The game behind the Gymnasium interfaces."""
