"""Gathers what the lexicon says of each word."""

import re
from collections import defaultdict
from collections.abc import Iterable

from . import categories, derivations, inflections
from .compounds import Splitter
from .kinship import Kinship
from .lexiconfile import Category, Entry
from .linear import Matrix
from .phrases import key
from .sayable import Judge
from .scowl import Scowl
from .wordnet import Synset, WordNet
from .words import zipf

SENSES_PER_WORD = 12


def _headwords(wordnet: WordNet, scowl: Scowl, model: dict[str, float]) -> set[str]:
    words = {word for word, size in scowl.words.items() if size <= 60}
    words |= {word for word, size in scowl.words.items() if size <= 70 and zipf(word) >= 1.5}
    words |= {lemma for lemma in wordnet.index if zipf(lemma) >= 1.5}
    phrases = (key(lemma) for lemma in wordnet.index)
    words |= {phrase for phrase in phrases if min(map(zipf, phrase.split("_"))) >= 3.3}
    words |= {form for form in wordnet.irregular if scowl.words[form] <= 70}
    kinds = (s for s in wordnet.synsets.values() if any(p.symbol == "~" for p in s.pointers))
    words |= {synset.lemmas[0] for synset in kinds if synset.lemmas[0].isalpha()}
    return {word for word in words | model.keys() if re.fullmatch("[a-z_]{2,}", word)}


def _reachable(starts: Iterable[str], *links: dict[str, set[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        word = pending.pop()
        for link in links:
            pending += link[word] - found
            found |= link[word]
    return found


def _hierarchy(senses: list[Synset], wordnet: WordNet, known: set[str]) -> dict[str, Category]:
    hierarchy: dict[str, Category] = {}
    pending = [parent for sense in senses for parent in categories.parents(sense, wordnet)]
    while pending:
        synset = pending.pop()
        if synset.key not in hierarchy:
            above = categories.parents(synset, wordnet)
            names = categories.names(synset, wordnet, known)
            hierarchy[synset.key] = Category(names, [parent.key for parent in above])
            pending += above
    return hierarchy


def build(
    wordnet: WordNet, scowl: Scowl, model: dict[str, float], vectors: Matrix
) -> tuple[dict[str, Entry], dict[str, Category]]:
    """The entries by word and the categories by key. model maps its words to Zipf frequencies."""
    known = _headwords(wordnet, scowl, model)
    judge = Judge(wordnet, scowl, model)
    kinship = Kinship(wordnet, list(model), vectors)
    bases = {word: inflections.bases(word, wordnet, known) for word in known}
    inflected = {word for word in known if inflections.is_inflected(word, bases[word], wordnet)}
    forms = {word: [word, *bases[word][:1]] if word in inflected else [word] for word in known}
    sayable = {word for word in known if judge.is_sayable(forms[word])}

    # An inflection that is no word of its own has the relations of its base and no others.
    analysed = {w for w in known if "_" not in w and (w in wordnet.index or not bases[w])}
    stems = {
        word
        for word in known
        if len(word) > 2
        and word in model
        and (
            scowl.words[word] <= 50
            or (word in sayable and (len(word) > 4 or word in wordnet.index))
        )
    }
    roots = defaultdict(set, {word: set(bases[word]) for word in known})
    for longer, shorter in derivations.pairs(analysed, stems & analysed, wordnet, kinship):
        roots[longer].add(shorter)
    splitter = Splitter(stems, wordnet, kinship)
    # An inflection is split through its base, or there would be singing in "teasing".
    unsplit = {word for word in analysed if not word.endswith(("ed", "ing")) or not bases[word]}
    parts = defaultdict(set, {word: splitter.parts(word) - judge.grammar for word in unsplit})

    senses: dict[str, list[Synset]] = defaultdict(list)
    for lemma in wordnet.index:
        if key(lemma) in known and (lemma == key(lemma) or key(lemma) not in wordnet.index):
            senses[key(lemma)] += wordnet.senses(lemma)
    entries = {}
    for word in known:
        own_roots = _reachable([word], roots)
        kinds = {sense.key[0] for sense in senses[word]} | {p for _, p in wordnet.bases(word)}
        above = [
            categories.parents(sense, wordnet) for sense in senses[word] if sense.key[0] in "nv"
        ]
        entries[word] = Entry(
            parts_of_speech=kinds,
            sayable=word in sayable,
            inflected=word in inflected,
            offensive=judge.is_offensive(forms[word]),
            bases=bases[word],
            roots=sorted(own_roots - {word}),
            parts=sorted(_reachable([word], roots, parts) - own_roots),
            senses=[[parent.key for parent in each] for each in above[:SENSES_PER_WORD]],
        )
    return entries, _hierarchy([s for each in senses.values() for s in each], wordnet, known)
