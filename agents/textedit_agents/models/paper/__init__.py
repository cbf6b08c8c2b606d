"""The agents of *Text Editing as Imitation Game*: one encoder, several decoders and spellings."""
