"""The standard scores of grammar correction, simplification, post-editing and translation."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.ter import TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from textedit_gym.text.tokens import suitable_tokenizer

References = Sequence[Sequence[str]]

_ORDERS = range(1, 5)
_DRAWS = 500


def gleu(sources: Sequence[str], outputs: Sequence[str], references: References) -> float:
    """GLEU as JFLEG has it: the mean over 500 random choices of one reference for each text.

    It is BLEU, less the n-grams that the output keeps and the reference has changed.
    """
    totals, random = np.zeros((_DRAWS, 2 + 2 * len(_ORDERS))), np.random.default_rng(0)
    for source, output, targets in zip(sources, outputs, references, strict=True):
        counts = np.array([_gleu_counts(source, output, target) for target in targets])
        totals += counts[random.integers(len(targets), size=_DRAWS)]
    usable = totals[(totals > 0).all(axis=1)]  # any other draw scores 0
    brevity = np.minimum(0, 1 - usable[:, 1] / usable[:, 0])
    precision = np.log(usable[:, 2::2] / usable[:, 3::2]).mean(axis=1)
    return float(np.exp(brevity + precision).sum() / _DRAWS)


def sari(sources: Sequence[str], outputs: Sequence[str], references: References) -> float:
    """SARI as EASSE has it: the mean F1 of added, kept and deleted n-grams over the whole corpus,
    in lower case and with the 13a tokens of sacreBLEU."""
    tokenize = Tokenizer13a()  # type: ignore[no-untyped-call]
    totals = np.zeros((len(_ORDERS), 3, 3))
    for source, output, targets in zip(sources, outputs, references, strict=True):
        texts = [tokenize(text.lower()) for text in (source, output, *targets)]
        totals += [_sari_counts(*(_ngrams(text, n) for text in texts)) for n in _ORDERS]
    right, made, wanted = np.moveaxis(totals, 2, 0)
    return float((2 * right / np.maximum(made + wanted, 1)).mean())


def ter(sources: Sequence[str], outputs: Sequence[str], references: References) -> float:
    """sacreBLEU's translation edit rate, with letter case. Lower is better."""
    pairs = zip(outputs, references, strict=True)
    edits, length = np.sum([_ter_counts(output, (*targets,)) for output, targets in pairs], axis=0)
    return float(edits / length) if length else float(edits > 0)


def bleu(outputs: Sequence[str], references: References) -> float:
    """sacreBLEU with its defaults, or for Chinese and the like, over characters. Where no
    output has four tokens it counts the shorter n-grams, in place of scoring 0."""
    unspaced = suitable_tokenizer(" ".join(r[0] for r in references[:100])).name == "character"
    metric = BLEU(force=True, effective_order=True, tokenize="char" if unspaced else None)
    return float(metric.corpus_score(outputs, [*zip_longest(*references)]).score) / 100


@lru_cache(2**13)  # choosing a threshold scores much the same outputs many times
def _ter_counts(output: str, targets: tuple[str, ...]) -> tuple[float, float]:
    score = TER(case_sensitive=True).sentence_score(output, targets)
    return score.num_edits, score.ref_length


def _gleu_counts(source: str, output: str, target: str) -> list[int]:
    counts = [len(output.split()), len(target.split())]
    for n in _ORDERS:
        old, new, right = (_ngrams(text, n) for text in (source, output, target))
        stale = sum(count for ngram, count in (new & old).items() if ngram not in right)
        counts += [max((new & right).total() - stale, 0), new.total()]
    return counts


def _sari_counts(
    source: Counter[str], output: Counter[str], *targets: Counter[str]
) -> list[tuple[int, int, int]]:
    """For adding, keeping and deleting: the n-grams that are right, made and wanted."""
    pooled: Counter[str] = Counter()
    for target in targets:
        pooled.update(target)
    added, to_add = (Counter(ngrams.keys() - source.keys()) for ngrams in (output, pooled))
    old, new = (Counter({g: len(targets) * n for g, n in t.items()}) for t in (source, output))
    operations = [(added, to_add), (old & new, old & pooled), (old - new, old - pooled)]
    return [((ours & theirs).total(), ours.total(), theirs.total()) for ours, theirs in operations]


def _ngrams(text: str, n: int) -> Counter[str]:
    words = text.split()
    return Counter(" ".join(words[i : i + n]) for i in range(len(words) - n + 1))
