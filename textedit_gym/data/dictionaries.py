"""Word pairs for vocabulary augmentation: from a dictionary, or aligned from sentence pairs."""

from textedit_gym.data.alignment import aligned_words
from textedit_gym.data.reading import Reader, paths_in
from textedit_gym.data.records import Record
from textedit_gym.errors import InputError
from textedit_gym.text.files import Data, lines_of
from textedit_gym.text.tokens import Tokenizer


def read_dictionary(dictionary: Data) -> list[Record]:
    """Pairs in any form that `data` takes, or a file with two words on each line, as MUSE's."""
    try:
        return [record for part in Reader().splits(dictionary).values() for record in part]
    except InputError:
        paths = paths_in(dictionary)
        if len(paths) != 1 or not paths[0].is_file():
            raise
        rows = [(line.text.split(), line) for line in lines_of(paths[0]) if line.text.strip()]
        if not rows or len(rows[0][0]) != 2:
            raise
    for words, line in rows:
        if len(words) != 2:
            raise line.error("this is not two words; put a tab between phrases")
    return [Record(a, (b,), "", line.origin, line.number) for (a, b), line in rows]


def align(records: list[Record], tokenizer: Tokenizer) -> list[Record]:
    sources = [tokenizer.split(record.source) for record in records]
    targets = [tokenizer.split(record.targets[0]) for record in records]
    words = (pair for pair in aligned_words(sources, targets) if all(w[0].isalpha() for w in pair))
    return [Record(a, (b,), "", "the aligned words", n) for n, (a, b) in enumerate(words, start=1)]
