"""Moves and tables as people type them: short forms, and a question wherever something is open."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Protocol, TypeVar

from solver._errors import InputError
from solver._games.game import Steps
from solver._games.prompter import Prompter, Question
from solver._games.registry import notation_for, prompter_for
from solver._model.corrections import DRAW_VERBS
from solver._model.fields import read_fields
from solver._model.pending import PendingMove, completions
from solver._model.position import (
    Move,
    Position,
    event_of,
    fields_of,
    move_of,
    position_of,
    unpacked,
    with_fields,
)
from solver._session.session import Session
from solver._text import quote, tidy

__all__ = ["Asker", "Dialogue", "Withdrawn", "ask_position"]

_T = TypeVar("_T")


class Withdrawn(Exception):
    """An Asker raises this when the person leaves a question unanswered."""


class Asker(Protocol):
    """The person. One who is not `interactive` is never asked about a move that is complete."""

    interactive: bool

    def ask(self, prompt: str, read: Callable[[str], _T], default: str = "") -> _T:
        """Asks until `read` takes the tidied answer without an InputError."""

    def confirm(self, question: str, default: bool) -> bool: ...

    def choose(self, question: str, options: Sequence[str], default: str = "") -> int:
        """The index of the option chosen."""

    def say(self, text: str) -> None: ...

    def complain(self, error: InputError) -> None: ...

    def echo(self, items: Sequence[str]) -> None:
        """Shows what an answer was taken to mean."""


class Dialogue:
    """Enters typed lines in a session. At a real table, it asks for the secrets of `own` seats."""

    def __init__(self, session: Session, asker: Asker, own: Collection[int] = ()) -> None:
        self._session, self._asker, self._own = session, asker, own

    def _now(self) -> tuple[Prompter, bytes]:
        """Always in the view, so that nothing said can tell of a hidden card."""
        game, state = unpacked(self._session.view())
        return prompter_for(game), state

    @property
    def help(self) -> str:
        """The game's short forms."""
        return self._now()[0].short_forms

    @property
    def fix_help(self) -> str:
        return self._now()[0].fix_help

    @property
    def prompt(self) -> str:
        """What has to be drawn, or what the mover has to decide if the board leaves it unclear."""
        if pending := self._session.pending:
            prompter, state, ways = _ways_of(pending)
            return prompter.completion_question(state, ways)
        prompter, state = self._now()
        return prompter.prompt(state) if self._session.turn else prompter.draw_question(state)

    def menu(self) -> list[tuple[str, Move]]:
        """What to type for each choice. Moves that only settle a question share an entry."""
        if pending := self._session.pending:
            return [(str(m).removeprefix(pending.action).strip(), m) for m in pending.moves]
        prompter, state = self._now()
        game = prompter.game
        menu = prompter.menu(state) or [(step,) for step, _ in game.rules.chances(state)]
        return [(prompter.menu_text(state, steps), move_of(game, state, steps)) for steps in menu]

    def is_move(self, text: str) -> bool:
        prompter, state = self._now()
        with suppress(InputError):
            if pending := self._session.pending:
                prompter, state, ways = _ways_of(pending)
                prompter.read_completion(state, ways, tidy(text))
            else:
                self._session.view().play(prompter.expand(state, tidy(text)))
            return True
        return False

    def enter(self, text: str) -> Iterator[Sequence[Move]]:
        """Plays a line's decisions one at a time, and yields each with the draws that it added.

        A move that leaves a choice until after its draw stops there, as `Session.pending`, and
        yields no moves. `prompt` then asks for that choice, and the next text is the answer.
        """
        session, seat = self._session, self._session.turn
        for clause in self._now()[0].clauses(tidy(text)):
            if pending := session.pending:
                yield self._complete(pending, clause)
                continue
            if not session.dealt:
                yield self._enter_real(clause)
                continue
            prompter, state = self._now()
            pieces = prompter.notation.split(prompter.expand(state, clause))
            if any(map(prompter.is_draw, pieces)):
                raise InputError("move", "give only your decision, since the game does the drawing")
            for piece in pieces:
                if session.turn != seat:
                    raise InputError(f"your turn was over, so {quote(piece)} was not played")
                prompter, state = self._now()
                ways = prompter.narrow(state, piece, self._asker)
                if action := _open_action(prompter, state, ways):
                    session.begin(action)
                    yield ()
                else:
                    steps = prompter.complete(state, ways, self._asker)
                    yield session.play(move_of(prompter.game, state, steps)).moves

    def _complete(self, pending: PendingMove, answer: str) -> Sequence[Move]:
        prompter, state, ways = _ways_of(pending)
        steps = prompter.complete(state, prompter.read_completion(state, ways, answer), self._asker)
        return self._session.play(move_of(prompter.game, state, steps)).moves

    def _enter_real(self, clause: str) -> Sequence[Move]:
        """Changes nothing unless the whole clause is good."""
        session, (prompter, state) = self._session, self._now()
        if session.over:
            raise InputError(f"the game was over, so {quote(clause)} was not played")
        line, position = prompter.expand(state, clause), session.position
        if position.turn:
            move, *draws = prompter.notation.split(line)
            offer = prompter.rule_change_offer(state, move)
            if offer and self._asker.confirm(offer[0], default=False):
                position = with_fields(position, offer[1])
            game, state = unpacked(position)
            prompter = prompter_for(game)
            state = prompter.with_secret_shown(state, move)
            ways = prompter.narrow(state, move, self._asker)
            action = _open_action(prompter, state, ways)
            draws = draws or self._ask_draws(move_of(game, state, ways[0]), at_once=bool(action))
            if action and draws:
                session.begin(" ".join([action, *draws]))
                return ()
            steps = prompter.complete(state, ways, self._asker)
            line = " ".join([notation_for(game).spell(state, steps), *draws])
            position.play(line)
            if position is not session.position:
                session.set_position(position)
        before = session.record.end
        known = len(before.moves)
        session.play(line)
        later = session.record.mainline()[before.ply :]
        return [*before.moves[known:], *(move for node in later for move in node.moves)]

    def _ask_draws(self, move: Move, *, at_once: bool) -> list[str]:
        """A secret one, of our own seats only. An open one can wait, unless it is due `at_once`."""
        game, state, steps = event_of(move)
        prompter, after = prompter_for(game), game.rules.after(state, steps)

        def read_secret(answer: str) -> list[str]:
            draws = [] if answer == "?" else [prompter.secret_draw(answer)]
            move.position.play(" ".join([str(move), *draws]))
            return draws

        def read_open(answer: str) -> list[str]:
            draw = prompter.expand(after, answer)
            position_of(game, after).play(draw)
            return [draw]

        if question := prompter.secret_question(state, steps):
            own = move.seat in self._own
            return self._asker.ask(f"{question} (? if unseen)", read_secret) if own else []
        return self._asker.ask(prompter.draw_question(after), read_open) if at_once else []

    def fix(self, text: str) -> str:
        """Takes `OLD NEW`, `roll OLD NEW` or `FIELD=VALUE`, and says what it did."""
        session, words = self._session, tidy(text).split()
        if "=" in text:
            session.set_position(with_fields(session.position, read_fields(text)[1]))
            return "Corrected"
        if len(words) != 2 and not (len(words) == 3 and words[0] in DRAW_VERBS):
            raise InputError("fix", self.fix_help)
        try:
            return session.correct(" ".join(words[:-1]), words[-1])
        except InputError as error:
            if error.field != "old":
                raise
            if len(words) == 3 or not (fields := _replaced(session.position, *words)):
                raise InputError("fix", f"{error.cause}; see `help`") from None
        session.set_position(with_fields(session.position, fields))
        return f"{words[0]} is now {words[1]}"


def _open_action(prompter: Prompter, state: bytes, ways: list[Steps]) -> str | None:
    """The action, if the ways are all that could follow its draw, so none of that was typed."""
    move = move_of(prompter.game, state, ways[0])
    return move.before_draw if len(ways) == len(completions(move)) else None


def _ways_of(pending: PendingMove) -> tuple[Prompter, bytes, list[Steps]]:
    game, state = unpacked(pending.position)
    return prompter_for(game), state, [event_of(move).steps for move in pending.moves]


def _replaced(position: Position, old: str, new: str) -> dict[str, str]:
    """The field that changes, if the item stands just once in the position."""
    item = re.compile(rf"(?<![^,/]){re.escape(old)}(?![^,/])")
    fields = fields_of(position)
    found = [key for key, value in fields.items() for _ in item.findall(value)]
    return {key: item.sub(lambda _: new, fields[key]) for key in found if len(found) == 1}


def ask_position(blank: Position, asker: Asker) -> Position:
    """Asks for a real table, a row at a time. `blank` is any opening with its seats and rules."""
    game, state = unpacked(blank)
    prompter = prompter_for(game)
    questions = prompter.questions(state, _has_begun(asker))
    asker.say(f"{prompter.table_intro} `back` asks the last question again.")
    answers: dict[int, str] = {}
    pending = list(range(len(questions)))
    while True:
        _ask_each(questions, pending, answers, asker)
        fields = dict.fromkeys(prompter.dealt_fields, "")
        for index, (field, *_, glue) in enumerate(questions):
            fields[field] = glue.join(filter(None, [fields.get(field), answers[index]]))
        try:
            return with_fields(blank, fields)
        except InputError as error:
            asker.complain(error)
            asker.say("Correct what is wrong. Enter keeps an answer, and `back` goes further.")
            blamed = [field.lower() for field in error.fields]
            pending = [n for n, question in enumerate(questions) if question.field in blamed]
            pending = pending or list(range(len(questions)))


def _has_begun(asker: Asker) -> bool:
    while True:
        with suppress(Withdrawn):
            return asker.confirm("Has anyone moved yet?", default=False)


def _ask_each(
    questions: list[Question], pending: list[int], answers: dict[int, str], asker: Asker
) -> None:
    while pending:
        index = pending[0]
        question = questions[index]
        try:
            default = answers.get(index, question.default)
            answers[index], echo = asker.ask(question.prompt, question.read, default)
        except Withdrawn:
            pending[:0] = [index - 1] if index else []
            continue
        del pending[0]
        if echo:
            asker.echo(echo.splitlines())
