"""Writes lexicon.bin, whose layout is in docs/starter.md."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

MAGIC = b"CLUELEX1"
HEADER_SIZE = len(MAGIC) + 4
REFERENCE_SIZE = 3
SLOTS_PER_WORD = 1.5
SAYABLE, INFLECTED, OFFENSIVE = 16, 32, 64


@dataclass(frozen=True)
class Entry:
    """What the lexicon says of a word. Each sense is the keys of the categories above it."""

    parts_of_speech: set[str]
    sayable: bool
    inflected: bool
    offensive: bool
    bases: list[str]
    roots: list[str]
    parts: list[str]
    senses: list[list[str]]


@dataclass(frozen=True)
class Category:
    """The words that name a category, and the keys of the categories above it."""

    names: list[str]
    parents: list[str]


def _fnv1a(word: str) -> int:
    value = 2166136261
    for byte in word.encode():
        value = (value ^ byte) * 16777619 % 2**32
    return value


def _reference(offset: int) -> bytes:
    return offset.to_bytes(REFERENCE_SIZE, "little")


def _records(
    entries: dict[str, Entry], categories: dict[str, Category], offsets: Mapping[str, int]
) -> Iterator[tuple[str, bytes]]:
    def references(names: list[str]) -> bytes:
        return bytes([len(names)]) + b"".join(_reference(offsets[name]) for name in names)

    for word, entry in sorted(entries.items()):
        flags = sum(1 << "nvar".index(pos) for pos in entry.parts_of_speech)
        flags |= SAYABLE * entry.sayable | INFLECTED * entry.inflected | OFFENSIVE * entry.offensive
        fields = [bytes([len(word)]), word.encode(), bytes([flags])]
        fields += map(references, (entry.bases, entry.roots, entry.parts))
        fields += [bytes([len(entry.senses)]), *map(references, entry.senses)]
        yield word, b"".join(fields)
    for key, category in sorted(categories.items()):
        yield key, references(category.names) + references(category.parents)


def write(path: Path, entries: dict[str, Entry], categories: dict[str, Category]) -> None:
    """Stores a hash table of the words, then the records."""
    slots = [0] * int(len(entries) * SLOTS_PER_WORD)
    # References have a fixed size, so a pass with blank ones gives every record's offset.
    offsets = {}
    end = HEADER_SIZE + REFERENCE_SIZE * len(slots)
    for name, record in _records(entries, categories, defaultdict(int)):
        offsets[name] = end
        end += len(record)
    for word in sorted(entries):
        slot = _fnv1a(word) % len(slots)
        while slots[slot]:
            slot = (slot + 1) % len(slots)
        slots[slot] = offsets[word]
    records = (record for _, record in _records(entries, categories, offsets))
    header = MAGIC + struct.pack("<I", len(slots))
    path.write_bytes(b"".join([header, *map(_reference, slots), *records]))
