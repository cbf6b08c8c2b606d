"""Texts as token ids: vocabularies, batches of texts, and the files that they come from."""
