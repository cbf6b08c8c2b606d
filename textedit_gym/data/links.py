"""A link says which new phrases, its variants, behave like a known one, its primitive."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

from textedit_gym.errors import InputError, one_of
from textedit_gym.text.files import lines_of

CONCEPT = "[concept]"
METHODS = ("inductive", "deductive", "none")
LEVELS = ("standard", "difficult", "challenging")
ARGUMENTS = ("links", "linking", "level", "num_primitives", "num_variants", "samples_per_variant")
"""Every environment takes these."""


@dataclass(frozen=True)
class Link:
    """`prompt` is the source of an inductive sample, by default the primitive's shortest.
    `meaning` is the target of a deductive rule, by default that of the bare primitive."""

    primitive: str
    variants: Sequence[str]
    prompt: str | None = None
    meaning: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.variants, str) or not isinstance(self.variants, Iterable):
            raise InputError(f"variants must be a list of phrases, not {self.variants!r:.40}")
        variants = [*dict.fromkeys(_phrase("variant", variant) for variant in self.variants)]
        object.__setattr__(self, "variants", variants)
        object.__setattr__(self, "primitive", _phrase("primitive", self.primitive))
        for name in ("prompt", "meaning"):
            if (text := getattr(self, name)) is not None:
                object.__setattr__(self, name, _phrase(name, text))
        if not variants or self.primitive in variants:
            raise InputError(f"{self.primitive!r} needs variants, each other than itself")
        if self.prompt is not None and CONCEPT not in self.prompt:
            raise InputError(f"the prompt {self.prompt!r} has no {CONCEPT} for a variant to fill")


Links = str | PathLike[str] | Iterable[Link | Mapping[str, Any]]


def read_links(given: Links) -> list[Link]:
    """From links, from mappings with their fields, or from a JSON file with a list of those."""
    if isinstance(given, str | PathLike):
        path = Path(given).expanduser()
        if not path.is_file():
            raise InputError(f"{path} is not a file; links come as a JSON list")
        try:
            given = json.loads("\n".join(line.text for line in lines_of(path)))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not a JSON list of links: {error}") from None
    rows = given if isinstance(given, Iterable) and not isinstance(given, Mapping) else [given]
    links = [*map(_link, rows)]
    phrases = [phrase for link in links for phrase in (link.primitive, *link.variants)]
    if not links or len(set(phrases)) < len(phrases):
        raise InputError("links needs at least one link, and no phrase in two of them")
    return links


def _link(row: object) -> Link:
    if isinstance(row, Link):
        return row
    named = {str(key).lower(): row[key] for key in row} if isinstance(row, Mapping) else {}
    for key in named:
        one_of("a link's key", key, [field.name for field in fields(Link)])
    if not {"primitive", "variants"} <= named.keys():
        raise InputError(f"a link needs a primitive and variants, unlike {row!r:.60}")
    return Link(**named)


def _phrase(name: str, text: object) -> str:
    if not (isinstance(text, str) and text.strip()):
        raise InputError(f"a {name} must be some text, not {text!r:.40}")
    return " ".join(text.split())
