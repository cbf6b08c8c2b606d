"""The agent for real text, and the encoders that it can read with."""
