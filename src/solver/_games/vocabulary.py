"""Judges from its words alone whether a line of a typed record is meant as a move.

The rules are not asked, since an illegal or mistyped move must be reported, and not be taken for a
title, a name or a tag.
"""

import re
from enum import IntEnum

from solver._games.prompter import Prompter
from solver._text import MAX_TEXT, tidy

# Comments and times that people add to a move, with examples. A bracket that is never closed runs
# to the end of the line.
REMARK = re.compile(
    r"""
      //.*                                  # // too slow
    | \( (?: [^()] | \([^()]*+\) )++ \)?    # (too slow), with one level of nesting
    | \[ [^][]++ \]?                        # [too slow]
    | \{ [^{}]++ \}?                        # {too slow}
    | [!?]+
    | (?: @[ ]? | \bat[ ] )? (?<![\w.:])    # 19:32, at 7:32 pm, @ 2026-03-01 19:32:10
      (?: \d{4}-\d\d-\d\d[ ] )? \d\d?:\d\d (?: :\d\d )? (?: [ ]?[ap]m )? (?!\w)
    """,
    re.IGNORECASE | re.VERBOSE,
)

_WORD = re.compile(r"[^\s,;:/|+&!?\"'()\[\]{}*]+")
_FILLERS = {"and", "then", "the", "at", "to", "of", "on", "from", "-", "->", "one", "two", ""}
_IRREGULAR_VERBS = {"took": "take", "bought": "buy", "drew": "draw", "paid": "pay"}
_PIECE_NOUNS = {"gem", "token", "chip", "card", "deck", "gate", "merchant", "contract", "worker"}
_LONGEST_VERB = 11  # letters, even with a typo; longer words are not checked for typos


class Likeness(IntEnum):
    """How much a text looks like a move."""

    NONE = 0
    SOME = 1  # a short form, a verb alone, or a typo: `wug`, `pass`, `tkae red`
    FULL = 2  # a verb and its argument: `take wug`


class Vocabulary:
    """The words of one game's moves. A parameter called `word` must already be in lower case."""

    def __init__(self, prompter: Prompter) -> None:
        self.prompter = prompter
        self._likeness_cache: dict[str, Likeness] = {}
        self._verb_typos = {typo for verb in prompter.verbs for typo in _deletions(verb)}
        forms = {verb + end: verb for verb in prompter.verbs for end in ("s", "es", "d", "ed")}
        self._base_verbs = {
            form: verb
            for form, verb in (forms | _IRREGULAR_VERBS).items()
            if self.is_verb(verb) and not self.is_argument(form)
        }

    def with_base_verbs(self, text: str) -> str:
        """The text with `take` in place of `takes` and `took`, and so on."""
        return re.sub(
            r"[^\s,;:]+", lambda word: self._base_verbs.get(word[0].lower(), word[0]), text
        )

    def is_verb(self, word: str) -> bool:
        return word in self.prompter.verbs

    def continues_move(self, text: str) -> bool:
        """Whether the text begins with a verb, such as `draw`, that adds to the move before it."""
        return tidy(text).partition(" ")[0] in self.prompter.continuation_verbs

    def is_argument(self, word: str) -> bool:
        """Whether the word could follow a verb, as `red`, `wug` and `3` can."""
        names = self.prompter.names
        return word in names or word.removesuffix("s") in names or self._fits_notation_pattern(word)

    def is_notation(self, word: str) -> bool:
        """Whether the word is a code such as `wug` or `2.3`, and so unlikely to be prose.

        Single characters and whole numbers do not count, since any text may contain them.
        """
        return len(word) > 1 and not word.isdigit() and self._fits_notation_pattern(word)

    def is_move_word(self, word: str) -> bool:
        """Whether a move, even with a mistyped verb, could hold the word."""
        return word in _FILLERS or self.is_argument(word) or self._is_verb_or_typo(word)

    def is_only_a_move(self, text: str) -> bool:
        """True of `take wug` and `wug`, but not of the place `UK` or the rating `4.5`."""
        plain = tidy(text[:MAX_TEXT])
        if text.islower() and plain.isalpha() and self.is_notation(plain):
            return True
        known = all(self.is_verb(word) or self.is_argument(word) for word in plain.split())
        return known and self.likeness(plain) is Likeness.FULL

    def likeness(self, text: str) -> Likeness:
        """Remarks are ignored. In text with labels, as `Ann: wug`, the likeliest part counts."""
        text = text[: MAX_TEXT // 2]  # well within the length that `tidy` accepts
        if text not in self._likeness_cache:
            # If the text is all remark, as `(take wug)`, judge the remark, unless it is a time.
            plain = tidy(REMARK.sub(" ", text)) or tidy(text.strip("0123456789:"))
            phrases = {plain, *plain.split(": ")}
            self._likeness_cache[text] = max(map(self._phrase_likeness, phrases))
        return self._likeness_cache[text]

    def _phrase_likeness(self, text: str) -> Likeness:
        stripped = (word.strip(".") for word in _WORD.findall(self.with_base_verbs(text)))
        words = [word for word in stripped if word not in _FILLERS]
        # Drop numbers that are no argument in this game, unless only numbers follow the first word.
        if not all(map(str.isdigit, words[1:])):
            words = [
                word for word in words if not word.isdigit() or self._fits_notation_pattern(word)
            ]
        if not words:
            return Likeness.NONE
        is_argument = [self.is_argument(word) for word in words]
        if any(self.is_verb(word) and is_argument[at + 1] for at, word in enumerate(words[:-1])):
            return Likeness.FULL
        mostly_known = 2 * (sum(is_argument) + sum(map(self.is_verb, words))) > len(words)
        short_form = len(words) <= 3 and any(map(self.is_notation, words))
        # As in `bought a card`, or `got white, blue and green`.
        nouns = sum(is_argument) + sum(word.removesuffix("s") in _PIECE_NOUNS for word in words)
        described = nouns > 2 or (nouns > 0 and any(map(self.is_verb, words[:2])))
        mistyped = self._is_mistyped_move(words, is_argument)
        if mostly_known or short_form or described or mistyped:
            return Likeness.SOME
        return Likeness.NONE

    def _is_mistyped_move(self, words: list[str], is_argument: list[bool]) -> bool:
        first = words[0]
        # Each `all` over `[1:2]` tests the second word, and passes if there is none.
        if self.is_verb(first):  # take wxg
            return len(words) <= 2 or any(is_argument)
        if self._is_verb_or_typo(first) and all(is_argument[1:2]):  # tkae red
            return True
        if self.prompter.typo_pattern.fullmatch(first) and all(map(self.is_verb, words[1:2])):
            return True  # wxg draw 5r
        after_verb = (first[len(verb) :] for verb in self.prompter.verbs if first.startswith(verb))
        return any(map(self.is_notation, after_verb))  # takewug

    def _fits_notation_pattern(self, word: str) -> bool:
        return bool(self.prompter.notation_pattern.fullmatch(word))

    def _is_verb_or_typo(self, word: str) -> bool:
        return len(word) <= _LONGEST_VERB and not self._verb_typos.isdisjoint(_deletions(word))


def _deletions(word: str) -> set[str]:
    """The word, and the word without each letter in turn.

    The sets of two words overlap if the words are one typo apart. A word of up to three letters
    gives only itself, since its deletions would match too much.
    """
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)) if len(word) > 3)}
