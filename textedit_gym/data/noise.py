"""Noise: functions that spoil a text, so that plain text is enough to train an editor."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, islice
from random import Random

import regex
from rapidfuzz.distance import Levenshtein

from textedit_gym.data.records import Record
from textedit_gym.errors import InputError, one_of
from textedit_gym.text.tokens import Tokenizer

Noise = Callable[[str, Random], str]

MASK = "_"
_MARKS = regex.compile(
    r"[,.?!:;\u2026]++(?!\w(?<![\p{Han}\p{Hiragana}\p{Katakana}]))"  # unless inside a word
    r"|[\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]+"
)
_LETTERS = regex.compile(r"\p{L}{3,}")
_VOWELS = "aeiou"
_TYPO_RATE = 0.015  # for each letter
_SECOND_TYPO_RATE = 0.08  # for each other letter of a misspelt word
_LONGEST_WORD = 16
_ENDING_RATE = 0.05  # for each word that has another form
_ALTERNATIONS = 12
_STUDIED = 50_000  # the records that a noise learns from


def strip_punctuation(text: str, random: Random) -> str:
    """Take out the marks between clauses and sentences, but not those in `3.14` or `a.org`."""
    return " ".join(_MARKS.sub("", text).split())


def lowercase(text: str, random: Random) -> str:
    return text.lower()


def typos(text: str, random: Random) -> str:
    """Drop, double, add, swap or replace letters. New ones come from the text's own script."""
    letters, rate = "".join(_LETTERS.findall(text)).lower(), 2 * _TYPO_RATE * random.random()

    def misspelt(found: regex.Match[str]) -> str:
        word, chance = found[0], rate
        for at in range(len(word) - 1, 0, -1):
            if random.random() < chance:
                chance = _SECOND_TYPO_RATE if len(word) < _LONGEST_WORD else rate
                letter, other = word[at], random.choice(letters)
                akin = random.choice(_VOWELS) if letter in _VOWELS else other
                written = random.choice(["", "", 2 * letter, letter + other, akin, akin, None])
                if written is None:
                    word = word[: at - 1] + letter + word[at - 1] + word[at + 1 :]
                else:
                    word = word[:at] + written + word[at + 1 :]
        return word

    return _LETTERS.sub(misspelt, text)


def mask_span(tokenizer: Tokenizer, text: str, random: Random) -> str:
    """As in MASS, a random span of half the tokens becomes as many masks."""
    tokens = tokenizer.split(text)
    length = (len(tokens) + 1) // 2
    start = random.randint(0, len(tokens) - length)
    return tokenizer.join([*tokens[:start], *[MASK] * length, *tokens[start + length :]])


class Endings:
    """Gives words another ending, of those that most often alternate in the training text."""

    def __init__(self, records: Sequence[Record], tokenizer: Tokenizer) -> None:
        texts = (text for r in islice(records, _STUDIED) for text in r.targets or [r.source])
        endings: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted({word for text in texts for word in _LETTERS.findall(text)}):
            for length in range(max(3, len(word) - 3), len(word) + 1):
                endings[word[:length]].append(word[length:])
        variants = [
            (stem, pair)
            for stem, found in endings.items()
            for pair in combinations(found[:20], 2)
            if pair[0][:1] != pair[1][:1]
        ]
        usual = dict(Counter(pair for _, pair in variants).most_common(_ALTERNATIONS))
        self._forms: dict[str, dict[str, int]] = {}
        for stem, pair in variants:
            if pair in usual:
                for one, other in (pair, pair[::-1]):
                    self._forms.setdefault(stem + one, {})[stem + other] = usual[pair]

    def __call__(self, text: str, random: Random) -> str:
        def inflected(found: regex.Match[str]) -> str:
            forms = self._forms.get(found[0])
            if not forms or random.random() >= _ENDING_RATE:
                return found[0]
            return random.choices(list(forms), list(forms.values()))[0]

        return _LETTERS.sub(inflected, text)


class Mistakes:
    """Undoes the corrections of the training pairs, each as often as it was needed there."""

    def __init__(self, records: Sequence[Record], tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        seen: Counter[str] = Counter()
        slips: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for record in islice(records, _STUDIED):
            wrong = tokenizer.split(record.source)
            for right in map(tokenizer.split, record.targets):
                seen.update(right)
                for kind, i, stop, j, end in Levenshtein.opcodes(right, wrong).as_list():
                    if kind != "equal" and max(stop - i, end - j) == 1 and i < len(right):
                        kept = right[i : i + (kind == "insert")]
                        slips[right[i]][tuple(wrong[j:end] + kept)] += 1
        if not slips:
            raise InputError("the noise 'mistakes' learns from pairs, and this data has none")
        # As if each token had been right some more times, lest a rare one is always spoilt.
        self._slips = {
            t: (c.total() / (seen[t] + 8), [*c], [*c.values()]) for t, c in slips.items()
        }

    def __call__(self, text: str, random: Random) -> str:
        spoilt: list[str] = []
        for token in self._tokenizer.split(text):
            rate, slips, counts = self._slips.get(token, (0.0, [], []))
            spoilt += random.choices(slips, counts)[0] if random.random() < rate else [token]
        return self._tokenizer.join(spoilt)


NOISES: dict[str, Callable[[Sequence[Record], Tokenizer], Noise]] = {
    "punctuation": lambda *_: strip_punctuation,
    "lowercase": lambda *_: lowercase,
    "typos": lambda *_: typos,
    "mask": lambda _, tokenizer: partial(mask_span, tokenizer),
    "endings": Endings,
    "mistakes": Mistakes,
}


BUILT_IN = frozenset(NOISES)


def noise_names(noise: object) -> list[str]:
    """The kinds in a sum such as `punctuation + lowercase`."""
    if not isinstance(noise, str):
        raise InputError(f"noise must be a name or a function, not {noise!r}")
    return [one_of("noise", name.strip(), NOISES) for name in regex.split("[+,]", noise.lower())]


def build_noise(
    noise: str | Noise, own: Sequence[Record], extra: Sequence[Record], tokenizer: Tokenizer
) -> Noise:
    """A noise learns only from the train split; `mistakes` only from the user's own part of it."""
    if callable(noise):
        return noise
    kinds = [NOISES[name] for name in noise_names(noise)]
    noises = [kind(own if kind is Mistakes else [*own, *extra], tokenizer) for kind in kinds]
    return partial(_in_turn, noises)


def _in_turn(noises: Sequence[Noise], text: str, random: Random) -> str:
    for noise in noises:
        text = noise(text, random)
    return text
