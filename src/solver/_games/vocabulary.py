"""Whether text might be a move, judged by its words alone, so that a bad move still counts."""

import re
from enum import IntEnum

from solver._games.prompter import Prompter

_WORD = re.compile(r"[^\s,;:/|+&!?\"'()\[\]{}*]+")
_FILLERS = {"and", "then", "the", "at", "to", "of", "on", "from", "-", "->", "one", "two", ""}
_IRREGULAR = {"took": "take", "bought": "buy", "drew": "draw", "paid": "pay"}
_NOUNS = {"gem", "token", "chip", "card", "deck", "gate", "merchant", "contract", "worker"}


class Likeness(IntEnum):
    NONE = 0
    SOME = 1  # a short form, a verb alone, or a slip
    FULL = 2  # a verb with what it acts on


class Vocabulary:
    """The words of one game's moves. Texts arrive tidied."""

    def __init__(self, prompter: Prompter) -> None:
        self.prompter = prompter
        self._near_verbs = {near for verb in prompter.verbs for near in _shortened(verb)}
        forms = {verb + end: verb for verb in prompter.verbs for end in ("s", "es", "d", "ed")}
        self._forms = {
            form: verb
            for form, verb in (forms | _IRREGULAR).items()
            if self.is_verb(verb) and not self.is_term(form)
        }

    def uninflected(self, text: str) -> str:
        """With `take` for `takes` and `took`."""
        return re.sub(r"[^\s,;:]+", lambda word: self._forms.get(word[0].lower(), word[0]), text)

    def is_verb(self, word: str) -> bool:
        return word in self.prompter.verbs

    def is_term(self, word: str) -> bool:
        """Whether a verb could act on it."""
        names = self.prompter.names
        return word in names or word.removesuffix("s") in names or self._is_code(word)

    def is_compact(self, word: str) -> bool:
        """Notation such as `wug` or `2.3`, which prose does not hold by chance."""
        return len(word) > 1 and not word.isdigit() and self._is_code(word)

    def is_known(self, word: str) -> bool:
        """Whether a move, or a slip in one, could hold it."""
        return word in _FILLERS or self.is_term(word) or self._is_near_verb(word)

    def _is_code(self, word: str) -> bool:
        return bool(self.prompter.codes.fullmatch(word))

    def _is_near_verb(self, word: str) -> bool:
        return len(word) < 12 and not self._near_verbs.isdisjoint(_shortened(word))

    def likeness(self, text: str) -> Likeness:
        found = (word.strip(".") for word in _WORD.findall(self.uninflected(text)))
        words = [word for word in found if word not in _FILLERS]
        if not all(map(str.isdigit, words[1:])):
            words = [word for word in words if not word.isdigit() or self._is_code(word)]
        if not words:
            return Likeness.NONE
        terms = [self.is_term(word) for word in words]
        if any(self.is_verb(word) and terms[at] for at, word in enumerate(words[:-1], 1)):
            return Likeness.FULL
        mostly = 2 * (sum(terms) + sum(map(self.is_verb, words))) > len(words)
        coded = len(words) <= 3 and any(map(self.is_compact, words))
        # As in `bought a card`, or `got white, blue and green`.
        nouns = sum(terms) + sum(word.removesuffix("s") in _NOUNS for word in words)
        told = nouns > 2 or (nouns > 0 and any(map(self.is_verb, words[:2])))
        return Likeness(mostly or coded or told or self._has_slip(words, terms))

    def _has_slip(self, words: list[str], terms: list[bool]) -> bool:
        """As in `take wxg`, `tkae red`, `takewug` or `wxg draw 5r`."""
        first = words[0]
        if self.is_verb(first):
            return len(words) <= 2 or any(terms)
        if self._is_near_verb(first) and all(terms[1:2]):
            return True
        if self.prompter.slips.fullmatch(first) and all(map(self.is_verb, words[1:2])):
            return True
        glued = (first[len(verb) :] for verb in self.prompter.verbs if first.startswith(verb))
        return any(map(self.is_compact, glued))


def _shortened(word: str) -> set[str]:
    """Two words that are one slip apart share one of these."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)) if len(word) > 3)}
