"""Decides which words are fit to give to a person as a clue, and which give offence."""

import re
import tomllib
from pathlib import Path

from .phrases import key
from .scowl import Scowl
from .wordnet import Synset, WordNet
from .words import ROMAN_NUMERAL, zipf

OFFENSIVE_USAGES = {"obscenity", "ethnic_slur", "disparagement"}
OFFENSIVE_GLOSS = re.compile(
    r"(offensive|obscene|vulgar|derogatory|disparaging) (term|name|word|slang)|ethnic slur"
)
# A word is only half of a name if the whole name is within this much Zipf of the word.
BOUND_ZIPF = 0.6
FAMILIAR_ACRONYM_ZIPF = 3.4


class Judge:
    """Weighs a word's listings, frequency and senses."""

    def __init__(self, wordnet: WordNet, scowl: Scowl, model: dict[str, float]) -> None:
        """model holds the Zipf frequency of each of the model's words and phrases."""
        self._wordnet, self._scowl, self._model = wordnet, scowl, model
        lists = tomllib.loads(Path(__file__).with_name("unsayable.toml").read_text("utf-8"))
        self.grammar = set(lists["grammar"].split())
        self._numbers = set(lists["numbers"].split())
        self._offensive = set(lists["offensive"].split())
        self._pieces = re.compile("|".join(lists["offensive_pieces"].split()))
        # Some words live only inside a phrase or a name: nitty, Aires.
        bound = {part for lemma in wordnet.index for part in key(lemma).split("_")}
        for phrase, frequency in model.items():
            if "_" in phrase:
                bound |= {p for p in phrase.split("_") if frequency >= zipf(p) - BOUND_ZIPF}
        self._bound = bound - wordnet.index.keys()

    def _is_offensive_sense(self, sense: Synset) -> bool:
        usages = (self._wordnet.synsets[p.synset] for p in sense.pointers if p.symbol == ";u")
        marked = any(OFFENSIVE_USAGES.intersection(usage.lemmas) for usage in usages)
        return marked or OFFENSIVE_GLOSS.search(sense.definition) is not None

    def _offends(self, word: str) -> bool:
        if word in self._offensive or self._pieces.search(word):
            return True
        senses = self._wordnet.senses(word)
        return 2 * sum(map(self._is_offensive_sense, senses)) > len(senses)

    def _is_acronym(self, word: str) -> bool:
        senses = self._wordnet.senses(word)
        if not senses:
            return word in self._scowl.capitals
        return senses[0].spellings[senses[0].lemmas.index(word)].isupper()

    def _is_clipped_name(self, word: str) -> bool:
        """Whether the word only abbreviates a capitalised synonym: Oct, Sept."""
        senses = self._wordnet.senses(word)
        return bool(senses) and all(
            any(name.istitle() and name.lower()[:-2].startswith(word) for name in sense.spellings)
            for sense in senses
        )

    def _is_real(self, word: str) -> bool:
        size, lemma = self._scowl.words[word], word in self._wordnet.index
        # Tiny words that end in s are mostly plurals of letters and particles: cs, dos, ins.
        if (
            len(word) < 4
            and word.endswith("s")
            and size > 20
            and self._scowl.words[word[:-1]] <= 60
        ):
            return False
        if len(word) == 2:
            return lemma and size <= 35 and self._scowl.abbreviations[word] > 60
        if len(word) == 3 and not lemma:
            return zipf(word) >= (3.3 if size <= 40 else 4.2 if self._is_acronym(word) else 9)
        if len(word) == 3 and size > 35 and zipf(word) < 3:
            return False
        if size <= 60 and (lemma or len(word) > 4 or size <= 50):
            return size <= 50 or zipf(word) > 0
        if ROMAN_NUMERAL.fullmatch(word) or word in self._bound:
            return False
        if self._is_acronym(word):
            return zipf(word) >= FAMILIAR_ACRONYM_ZIPF + (0 if lemma else 0.4)
        if len(word) < 5 and self._is_clipped_name(word):
            return False
        if self._scowl.abbreviations[word] <= 60 or not re.search("[aeiouy]", word):
            return False
        if lemma and min(size, self._scowl.names[word]) <= 70:
            return zipf(word) >= 2
        return word in self._model and (
            len(word) > 4 or self._scowl.names[word] <= 80 or size <= 70
        )

    def is_offensive(self, forms: list[str]) -> bool:
        """forms holds a word and, if that is mainly an inflection, its base form."""
        return any(map(self._offends, forms))

    def is_sayable(self, forms: list[str]) -> bool:
        """forms is as for is_offensive."""
        word = forms[0]
        if not word.isalpha() or word in self.grammar or self._numbers.intersection(forms):
            return False
        return self._is_real(word) and not self.is_offensive(forms)
