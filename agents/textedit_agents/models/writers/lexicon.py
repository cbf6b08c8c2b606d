"""What the linker learns by counting, before its network is trained."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from textedit_agents.models.writers.anchors import Pair, find_anchors
from textedit_agents.models.writers.phrases import Phrase, Phrases
from textedit_agents.models.writers.puzzles import Puzzles
from textedit_gym.text.texts import Pairs
from textedit_gym.text.vocabulary import Vocabulary


def learn_lexicon(train: Pairs, vocabulary: Vocabulary) -> dict[str, Any]:
    """The linker's arguments `links`, `meanings`, `named` and `counts`."""
    rows = zip(train.contexts.lists(), train.sources.lists(), train.targets.lists(), strict=True)
    distinct = dict.fromkeys(((*context, *source), (*target,)) for context, source, target in rows)
    wordings = Counter(target for _, target in distinct)
    pairs = [Pair(source, target, 1 / wordings[target]) for source, target in distinct]
    anchors = find_anchors(pairs, vocabulary.unknown)
    links = Puzzles(pairs, anchors).links(vocabulary.unknown)
    if links:  # an anchor is listed so that no shorter phrase is found inside it
        links |= {anchor: anchor for anchor in anchors if len(anchor) > 1}
    phrases = Phrases(links)
    counts = Counter(word for pair in pairs for word in set(phrases.rewrite(pair.source, links)))
    words: dict[Phrase, Phrase] = {
        a: marks[0] for a, marks in anchors.items() if len(a) == len(marks[0]) == 1
    }
    uncopied = (token for pair in pairs for token in set(pair.target).difference(pair.source))

    def spelt(entries: Mapping[Phrase, Phrase]) -> dict[str, str]:
        decode = vocabulary.decode
        return {" ".join(decode(a)): " ".join(decode(b)) for a, b in entries.items()}

    return {
        "links": spelt(links),
        "meanings": spelt(words),
        "named": max((token for token in uncopied if token < vocabulary.unknown), default=0),
        "counts": [counts[word] for word in range(len(vocabulary))],
    }
