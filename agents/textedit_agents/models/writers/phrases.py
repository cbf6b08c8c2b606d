"""Finding phrases of ids in texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

Phrase = tuple[int, ...]


class Phrases:
    """Finds phrases in texts, from the left and the longest first."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._phrases = set(phrases)
        lengths = defaultdict(set)
        for phrase in self._phrases:
            lengths[phrase[0]].add(len(phrase))
        self._lengths = {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def split(self, text: Phrase) -> Iterator[Phrase]:
        """The text as those phrases and single words."""
        start = 0
        while start < len(text):
            spans = (text[start : start + length] for length in self._lengths.get(text[start], ()))
            yield (part := next(filter(self._phrases.__contains__, spans), (text[start],)))
            start += len(part)

    def rewrite(self, text: Phrase, links: Mapping[Phrase, Phrase]) -> Phrase:
        if self._lengths.keys().isdisjoint(text):
            return text
        return tuple(word for part in self.split(text) for word in links.get(part, part))
