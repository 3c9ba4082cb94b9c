"""City of Glass in the terminal: short forms of moves, and the questions about a real table."""

import re
from functools import partial
from typing import Any

from solver._core.games.glass.rules import SOLO_TURNS
from solver._errors import InputError, NotationError
from solver._games.game import Steps
from solver._games.glass.board import Card, cards_in
from solver._games.glass.cards import AnyDeck, Kinds
from solver._games.glass.game import Glass
from solver._games.glass.moves import legal_steps
from solver._games.glass.parts import VERBS
from solver._games.prompter import Prompter, Question, as_typed, seat_names
from solver._text import plural

_BEFORE_VERB = re.compile(rf"(?<![^ ,;])(?=(?:{'|'.join(VERBS)})(?![^ ,;]))")
_VERB_WITHOUT_LIST = re.compile(r"(?:stay|take|reroll|pass) ?,")
_INITIALS = {"t": "take", "r": "reroll", "s": "stay", "p": "pass"}
_ONLY_VERB_IN = {"drawing": "draw", "rolling": "roll", "paying": "pay"}  # by phase
_CONTRACTS_PER_QUESTION = 3


class GlassPrompter(Prompter):
    game: Glass

    short_forms = (
        "Numbers name contracts: `1 4 7` bids, `2 5` moves a worker, `4` completes. "
        "`n2` befriends noble 2. `t` takes, `r` rerolls, `s` stays and `p` passes."
    )
    verbs = VERBS

    def __init__(self, game: Glass, *interfaces: Any) -> None:
        super().__init__(game, *interfaces)
        self.table_intro = (
            f"Name each card by what it asks for. Materials: {game.materials.legend()}. "
            f"Experience: {game.experience.legend()}."
        )
        self.names = {*game.materials.words_for_kinds, *game.experience.words_for_kinds}
        kinds = (*game.materials.kinds, *game.experience.kinds)
        letter = f"[{re.escape(''.join(kind.letter.lower() for kind in kinds))}]"
        card = rf"(?:\d{letter}){{1,6}}(?:@\d\d?)?"
        self.notation_pattern = re.compile(rf"\d\d?|n\d|[trsp]|{letter}{{1,3}}|{card}")

    def prompt(self, state: bytes) -> str:
        """What the mover still lacks for each bid and each noble."""
        game, board = self.game, self.game.board(state)
        mover, contracts = board.moving_player(), cards_in(board.contracts)

        def lacking(kinds: Kinds, card: Card) -> str:
            return kinds.spell(amounts) if (amounts := mover.lacks(card)) else "nothing"

        needs = [f"{slot}: {lacking(game.materials, contracts[slot])}" for slot in mover.bids]
        for slot, noble in cards_in(board.nobles).items():
            needs.append(f"n{slot}: {lacking(game.experience, noble)}")
        return "Needs  " + "  ".join(needs)

    def clauses(self, text: str) -> list[str]:
        """A whole turn fits a line, as `stay roll 2r1g take pass` or just `s, rrg, t, p`."""
        clauses = []
        for clause in _BEFORE_VERB.split(text):
            # A comma ends a clause, except in the list after a verb, as in `bid 1, 4, 7`.
            has_list = _BEFORE_VERB.match(clause) and not _VERB_WITHOUT_LIST.match(clause)
            clauses.append((clause if has_list else clause.replace(",", ";")).strip(" ,"))
        return super().clauses(";".join(clauses))

    def expand(self, state: bytes, text: str) -> str:
        board = self.game.board(state)
        word, _, rest = text.partition(" ")
        if word in VERBS:
            return text
        if board.phase in _ONLY_VERB_IN:
            return f"{_ONLY_VERB_IN[board.phase]} {text}"
        if word in _INITIALS and rest:
            after = self.notation.play(state, _INITIALS[word], None).state
            return f"{_INITIALS[word]} {self.expand(after, rest)}"
        if word in _INITIALS:
            return _INITIALS[word]
        if re.fullmatch(r"n[0-9]", word):
            return f"befriend {text[1:]}"
        if not text[0].isdigit() or board.phase == "choosing":
            return text
        if board.phase == "acting":
            return f"complete {text}"
        return f"{'bid' if board.moving_player().free_workers else 'move'} {text}"

    def completions(self, state: bytes, text: str) -> list[Steps]:
        """For a verb alone, or `move` with only the contract to leave."""
        verb, _, source = text.partition(" ")
        if verb not in VERBS or (source and verb != "move"):
            return []
        moves: list[Steps] = [(step,) for step in legal_steps(self.game, state, VERBS[verb])]
        if not source:
            return moves
        try:
            row = self.game.board(state).contracts
            slots = self.game.contracts.find_slots(row, source.removesuffix(" to"))
        except InputError:
            return []
        return [steps for steps in moves if self.game.parts(state, steps).from_slot in slots]

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        game, nobles = self.game, self.game.row_lengths["nobles"]
        read_nobles = partial(_read_cards, game.nobles, nobles)
        read_contracts = partial(_read_cards, game.contracts, _CONTRACTS_PER_QUESTION)
        questions = [Question("nobles", f"The {nobles} nobles, such as 2R1N", read_nobles)]
        for first in range(1, game.row_lengths["contracts"], _CONTRACTS_PER_QUESTION):
            prompt = f"Contracts {first} to {first + _CONTRACTS_PER_QUESTION - 1}, such as 2r1s"
            questions.append(Question("contracts", prompt, read_contracts, glue=","))
        return questions + (self._midgame_questions() if begun else [])

    def _midgame_questions(self) -> list[Question]:
        game, seats, questions = self.game, self.game.rules.seats, []
        for key, who in seat_names(seats):
            questions += [
                Question(key, f"Materials of {who}", partial(_read_amounts, game.materials), "-"),
                Question(key, f"Experience of {key}", partial(_read_amounts, game.experience), "-"),
                Question.number(key, f"Fame of {key}", 0, game.target - 1),
                Question(key, f"Contracts with workers of {key}, by number", as_typed, "-"),
            ]
        if seats == 1:
            return [*questions, Question.number("round", "The turn about to begin", 1, SOLO_TURNS)]
        return [*questions, Question.number("turn", "Seat about to begin a turn", 1, seats)]

    def draw_question(self, state: bytes) -> str:
        board = self.game.board(state)
        if board.phase == "drawing":
            return f"What the new {self.game.deck_to_draw(board).noun} asks for (- if none)"
        return f"p{board.mover} rolls {plural(board.dice_in_hand, 'material')}"


def _read_cards(deck: AnyDeck, count: int, text: str) -> tuple[str, str]:
    names = text.replace(",", " ").split()
    if len(names) != count:
        cause = f"give {count}, with spaces between them and - for an empty slot"
        raise NotationError(deck.row_name, cause)
    return ",".join(names), "\n".join(deck.read(name).words for name in names if name != "-")


def _read_amounts(kinds: Kinds, text: str) -> tuple[str, str]:
    amounts = kinds.read(text)
    return kinds.spell(amounts), kinds.words(amounts) if amounts else ""
