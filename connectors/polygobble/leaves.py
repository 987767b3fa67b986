"""Objects from their leaves, and back. A leaf is a JSON Pointer and the text that jsonb prints."""

import json
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile

# Objects are taken apart this many keys deep.
MAX_DEPTH = 8

Leaf = tuple[str, str]

quote = json.JSONEncoder(ensure_ascii=False).encode

# Only for finding where a value ends, so numbers of any length are left as they are.
_skip_value = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode


def keys_of(path: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in path.split("/")[1:]]


@lru_cache(maxsize=1 << 16)
def _rank(path: str) -> tuple[tuple[int, bytes], ...]:
    """jsonb puts shorter keys first."""
    return tuple((len(key), key) for key in map(str.encode, keys_of(path)))


@lru_cache(maxsize=1 << 16)
def _between(previous: str, following: str) -> str:
    """The text from the end of one leaf's value to the start of the next one's."""
    before, after = keys_of(previous), keys_of(following)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))))
    closing = "}" * (len(before) - shared - 1) + ", " if len(before) > shared else "{"
    return closing + "{".join(f"{quote(key)}: " for key in after[shared:])


def join(path: str, leaves: Iterable[Leaf]) -> str:
    """The value at a path, from the one leaf at it or those inside it."""
    parts = []
    previous = path
    for leaf_path, value in sorted(leaves, key=lambda leaf: _rank(leaf[0])):
        if leaf_path == path:
            return value
        parts += [_between(previous, leaf_path), value]
        previous = leaf_path
    return "".join(parts) + "}" * (previous.count("/") - path.count("/"))


def _member(text: str, key: str) -> str | None:
    position = len("{")
    while text[0] == "{" and text[position : position + 1] == '"':
        name, position = _skip_value(text, position)
        start = position + len(": ")
        _, end = _skip_value(text, start)
        if name == key:
            return text[start:end]
        position = end + len(", ")
    return None


def find(text: str | None, keys: list[str]) -> str | None:
    """The value under these keys inside a leaf, if there is one."""
    for key in keys:
        text = text and _member(text, key)
    return text
