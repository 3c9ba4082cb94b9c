"""The short forms, menus and questions of City of Glass."""

import re
from functools import partial
from typing import Any

from solver._core.games.glass.rules import SOLO_TURNS
from solver._errors import InputError, NotationError
from solver._games.game import Steps
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.game import Glass
from solver._games.glass.referee import listed
from solver._games.glass.slots import find_slots
from solver._games.glass.sorts import Sorts
from solver._games.glass.table import VERB_WORDS, WORKERS, Phase, Verb, shown
from solver._games.glass.words import drawn_deck
from solver._games.prompter import Prompter, Question, as_typed, seat_names
from solver._text import plural

_VERB = re.compile(rf"(?<![^ ,;])(?=(?:{'|'.join(VERB_WORDS)})(?![^ ,;]))")
_BARE_VERB = re.compile(r"(?:stay|take|reroll|pass) ?,")
_INITIALS = {"t": "take", "r": "reroll", "s": "stay", "p": "pass"}
_CONTRACTS_A_ROW = 3


class GlassPrompter(Prompter):
    game: Glass

    short_forms = (
        "Numbers name contracts: `1 4 7` bids, `2 5` moves a worker, `4` completes. "
        "`n2` befriends noble 2. `t` takes, `r` rerolls, `s` stays and `p` passes."
    )
    verbs = VERB_WORDS

    def __init__(self, game: Glass, *interfaces: Any) -> None:
        super().__init__(game, *interfaces)
        self.variant, self._parts = game.variant, game.variant.parts
        self.table_intro = (
            f"Name each card by what it asks for. Materials: {self._parts.materials.legend()}. "
            f"Experience: {self._parts.kinds.legend()}."
        )
        sorts = (*self._parts.materials.each, *self._parts.kinds.each)
        self.names = {name.lower() for sort in sorts for name in (sort.name, sort.plural)}
        letter = f"[{re.escape(''.join(sort.letter.lower() for sort in sorts))}]"
        card = rf"(?:\d{letter}){{1,6}}(?:@\d\d?)?"
        self.notation_pattern = re.compile(rf"\d\d?|n\d|[trsp]|{letter}{{1,3}}|{card}")

    def prompt(self, state: bytes) -> str:
        """What the mover still lacks for each bid and each noble."""
        table, parts = self.variant.table(state), self._parts
        short, unmet, mover = self.variant.short, self.variant.unmet, table.mover
        bids = [(f"{n + 1}", parts.materials, short(table, mover, n)) for n in mover.bids]
        nobles = [(f"n{n + 1}", parts.kinds, unmet(table, mover, n)) for n in shown(table.nobles)]
        return "Needs  " + "  ".join(
            f"{label}: {sorts.spell(gap) if any(gap) else 'nothing'}"
            for label, sorts, gap in bids + nobles
        )

    def clauses(self, text: str) -> list[str]:
        """A whole turn fits a line, as `stay roll 2r1g take pass` or just `s, rrg, t, p`."""
        # Commas also part the items of a list, but only after a verb that has begun one.
        parts = [
            part if _VERB.match(part) and not _BARE_VERB.match(part) else part.replace(",", ";")
            for part in _VERB.split(text)
        ]
        return super().clauses(";".join(part.strip(" ,") for part in parts))

    def expand(self, state: bytes, text: str) -> str:
        table = self.variant.table(state)
        phase = table.progress.phase
        word, _, rest = text.partition(" ")
        if word in VERB_WORDS:
            return text
        if table.drawing or phase in (Phase.ROLLING, Phase.PAYING):
            verb = "draw" if table.drawing else "roll" if phase == Phase.ROLLING else "pay"
            return f"{verb} {text}"
        if word in _INITIALS and rest:
            after = self.game.play(state, _INITIALS[word], None).state
            return f"{_INITIALS[word]} {self.expand(after, rest)}"
        if word in _INITIALS:
            return _INITIALS[word]
        if re.fullmatch(r"n[0-9]", word):
            return f"befriend {text[1:]}"
        if not text[0].isdigit() or phase == Phase.CHOOSING:
            return text
        if phase == Phase.ACTING:
            return f"complete {text}"
        return f"{'bid' if len(table.mover.bids) < WORKERS else 'move'} {text}"

    def completions(self, state: bytes, text: str) -> list[Steps]:
        """For a verb alone, or `move` with only the contract to leave."""
        word, _, rest = text.partition(" ")
        if (verb := VERB_WORDS.get(word)) is None or (rest and verb != Verb.MOVE):
            return []
        details, row = listed(self.variant, state, verb), self.variant.table(state).contracts
        if rest:
            try:
                slots = find_slots(self._parts.contracts, row, rest.removesuffix(" to"))
            except InputError:
                return []
            details = [detail for detail in details if detail >> 5 in slots]
        return [(verb.step(detail),) for detail in details]

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        rows = self.game.rules.seats + 1
        read_nobles = partial(_row, self._parts.nobles, rows)
        questions = [Question("nobles", f"The {rows} nobles, such as 2R1N", read_nobles)]
        for first in range(1, _CONTRACTS_A_ROW * rows, _CONTRACTS_A_ROW):
            prompt = f"Contracts {first} to {first + _CONTRACTS_A_ROW - 1}, such as 2r1s"
            read = partial(_row, self._parts.contracts, _CONTRACTS_A_ROW)
            questions.append(Question("contracts", prompt, read, glue=","))
        return questions + (self._midgame_questions() if begun else [])

    def _midgame_questions(self) -> list[Question]:
        parts, seats, questions = self._parts, self.game.rules.seats, []
        for name, who in seat_names(seats):
            questions += [
                Question(name, f"Materials of {who}", partial(_holding, parts.materials), "-"),
                Question(name, f"Experience of {name}", partial(_holding, parts.kinds), "-"),
                Question.number(name, f"Fame of {name}", 0, self.variant.target - 1),
                Question(name, f"Contracts with workers of {name}, by number", as_typed, "-"),
            ]
        if seats == 1:
            return [*questions, Question.number("round", "The turn about to begin", 1, SOLO_TURNS)]
        return [*questions, Question.number("turn", "Seat about to begin a turn", 1, seats)]

    def draw_question(self, state: bytes) -> str:
        table = self.variant.table(state)
        if table.drawing:
            return f"What the new {drawn_deck(self.variant, table).noun} asks for (- if none)"
        return f"p{table.turn + 1} rolls {plural(table.progress.in_hand, 'material')}"


def _row(deck: Contracts | Nobles, length: int, text: str) -> tuple[str, str]:
    names = text.replace(",", " ").split()
    if len(names) != length:
        raise NotationError(
            f"{deck.noun}s", f"give {length}, with spaces between them and - for an empty slot"
        )
    faces = {name: deck.one_of(deck.find(name), name)[0] for name in names if name != "-"}
    return ",".join(names), "\n".join(deck.words(faces[name]) for name in names if name in faces)


def _holding(sorts: Sorts, text: str) -> tuple[str, str]:
    counts = sorts.read(text)
    return sorts.spell(counts), sorts.words(counts) if any(counts) else ""
