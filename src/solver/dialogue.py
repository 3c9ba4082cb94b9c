"""Reads moves and positions as people type them, and asks about whatever they leave out.

A front end supplies an `Asker`, which puts the questions to the person. A "real table" is a game
played with physical pieces: the person types in its draws, which a session otherwise makes itself.
The "ways" of a typed move are the legal moves that it could still mean.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from solver._errors import InputError
from solver._games.notation import DRAW_VERBS
from solver._games.prompter import Asker, Question
from solver._model.pending import PendingMove, PositionPrompter, completions
from solver._model.position import Move, Position, fields_of, read_fields, with_fields
from solver._session.session import Session, split_decisions
from solver._text import quote, tidy

__all__ = ["Asker", "Dialogue", "Withdrawn", "ask_position"]


class Withdrawn(Exception):
    """An Asker raises this when the person leaves a question unanswered."""


class Dialogue:
    """Enters typed lines in a session.

    At a real table, it asks what the seats in `own` draw in secret. Other seats' secrets stay
    unknown.
    """

    def __init__(self, session: Session, asker: Asker, own: Collection[int] = ()) -> None:
        self._session, self._asker, self._own_seats = session, asker, own

    @property
    def _position_prompter(self) -> PositionPrompter:
        """A prompter for the position as the person sees it, so no message reveals a secret."""
        return PositionPrompter(self._session.view())

    @property
    def help(self) -> str:
        """The game's short forms."""
        return self._position_prompter.prompter.short_forms

    @property
    def fix_help(self) -> str:
        """What `fix` takes in this game."""
        return self._position_prompter.prompter.fix_help

    @property
    def prompt(self) -> str:
        """What has to be drawn, or what the mover has to decide if the board leaves it unclear."""
        if pending := self._session.pending:
            return PositionPrompter(pending.position).completion_question(pending.moves)
        prompter = self._position_prompter
        return prompter.prompt() if self._session.turn else prompter.draw_question()

    def menu(self) -> list[tuple[str, Move]]:
        """What to type for each choice. Moves that differ only in a later answer share an entry."""
        if pending := self._session.pending:
            return [
                (str(move).removeprefix(pending.action).strip(), move) for move in pending.moves
            ]
        return self._position_prompter.menu()

    def is_move(self, text: str) -> bool:
        """Whether the text is a whole legal move, or an answer that a pending move accepts."""
        with suppress(InputError):
            if pending := self._session.pending:
                PositionPrompter(pending.position).read_completion(pending.moves, tidy(text))
            else:
                self._session.view().play(self._position_prompter.expand(tidy(text)))
            return True
        return False

    def enter(self, text: str) -> Iterator[Sequence[Move]]:
        """Plays a line's decisions one at a time, and yields each with the draws that it added.

        A move that leaves a choice until after its draw stops there, as `Session.pending`, and
        yields no moves. `prompt` then asks for that choice, and the next text is the answer.
        """
        session, seat = self._session, self._session.turn
        # A clause is a part of the line, such as the text up to a `;`. It may hold several moves.
        for clause in self._position_prompter.prompter.clauses(tidy(text)):
            if pending := session.pending:
                yield self._complete(pending, clause)
            elif not session.dealt:
                yield self._enter_at_real_table(clause)
            else:
                line = self._position_prompter.expand(clause)
                for decision in split_decisions(session.view(), line):
                    if session.turn != seat:
                        raise InputError(f"your turn was over, so {quote(decision)} was not played")
                    yield self._enter_decision(decision)

    def _complete(self, pending: PendingMove, answer: str) -> Sequence[Move]:
        prompter = PositionPrompter(pending.position)
        ways = prompter.read_completion(pending.moves, answer)
        return self._session.play(prompter.complete(ways, self._asker)).moves

    def _enter_decision(self, text: str) -> Sequence[Move]:
        """Plays one move in a game that the session deals, or begins it if it has to draw first."""
        prompter = self._position_prompter
        ways = prompter.narrow(text, self._asker)  # they differ only in choices after a draw
        if action := _action_to_begin(ways):
            self._session.begin(action)
            return ()
        return self._session.play(prompter.complete(ways, self._asker)).moves

    def _enter_at_real_table(self, clause: str) -> Sequence[Move]:
        """The session is changed only after the whole clause has proved legal."""
        session, prompter = self._session, self._position_prompter
        if session.over:
            raise InputError(f"the game was over, so {quote(clause)} was not played")
        line, position = prompter.expand(clause), session.position
        if position.turn:
            move, *draws = prompter.split(line)
            if offer := prompter.rule_change_offer(move):  # other rules would make the move legal
                question, new_rules = offer
                if self._asker.confirm(question, default=False):
                    position = with_fields(position, new_rules)
            # The move may name a card that was unknown until now, such as a rival's reserved one.
            prompter = PositionPrompter(PositionPrompter(position).with_secret_shown(move))
            ways = prompter.narrow(move, self._asker)
            action = _action_to_begin(ways)
            draws = draws or self._ask_draws(ways[0], needed_now=bool(action))
            if action and draws:
                session.begin(" ".join([action, *draws]))
                return ()
            line = " ".join([str(prompter.complete(ways, self._asker)), *draws])
            position.play(line)  # raises if a draw is impossible
            if position is not session.position:  # the rules were changed above
                session.set_position(position)
        # A draw that is typed by itself is added to the last node, and makes no new one.
        old_end = session.record.end
        old_count = len(old_end.moves)
        session.play(line)
        new_nodes = session.record.mainline()[old_end.ply :]
        return [*old_end.moves[old_count:], *(move for node in new_nodes for move in node.moves)]

    def _ask_draws(self, move: Move, *, needed_now: bool) -> list[str]:
        """Asks what a move drew. A public draw waits for the next line, unless `needed_now`."""
        before, after = PositionPrompter(move.position), PositionPrompter(move.position.play(move))

        def read_secret_draw(answer: str) -> list[str]:
            draws = [] if answer == "?" else [before.prompter.secret_draw(answer)]
            before.position.play(" ".join([str(move), *draws]))  # raises if it is impossible
            return draws

        def read_public_draw(answer: str) -> list[str]:
            draw = after.expand(answer)
            after.position.play(draw)  # raises if it is impossible
            return [draw]

        if question := before.secret_question(move):
            if move.seat not in self._own_seats:
                return []
            return self._asker.ask(f"{question} (? if unseen)", read_secret_draw)
        return self._asker.ask(after.draw_question(), read_public_draw) if needed_now else []

    def fix(self, text: str) -> str:
        """Corrects a real table by `OLD NEW`, `roll OLD NEW` or `FIELD=VALUE`, and says how."""
        session, words = self._session, tidy(text).split()
        if "=" in text:
            _, fields = read_fields(text)
            session.set_position(with_fields(session.position, fields))
            return "Corrected"
        if len(words) != 2 and not (len(words) == 3 and words[0] in DRAW_VERBS):
            raise InputError("fix", self.fix_help)
        try:
            return session.correct(" ".join(words[:-1]), words[-1])
        except InputError as error:
            if error.field != "old":  # the argument of `correct` that is at fault
                raise
            # OLD is no card or draw, but it may still be an item of one of the position's fields.
            if len(words) == 3 or not (fields := _field_with_replacement(session.position, *words)):
                raise InputError("fix", f"{error.cause}; see `help`") from None
        session.set_position(with_fields(session.position, fields))
        return f"{words[0]} is now {words[1]}"


def _action_to_begin(ways: Sequence[Move]) -> str | None:
    """The notation for `Session.begin`, or None if the move is to be played whole.

    A move is only begun if it has choices after its draw, and the typed text ruled out none.
    """
    return ways[0].before_draw if len(ways) == len(completions(ways[0])) else None


def _field_with_replacement(position: Position, old: str, new: str) -> dict[str, str]:
    """The field that holds the item `old`, with `new` in its place. Empty unless it occurs once."""
    item = re.compile(rf"(?<![^,/]){re.escape(old)}(?![^,/])")  # items are split by `,` or `/`
    fields = fields_of(position)
    keys = [key for key, value in fields.items() for _ in item.findall(value)]
    return {key: item.sub(lambda _: new, fields[key]) for key in keys if len(keys) == 1}


def ask_position(blank: Position, asker: Asker) -> Position:
    """Asks for the position on a real table, a row at a time.

    `blank` is any opening with the right game, seats and rules. The answers replace its fields.
    """
    opening = PositionPrompter(blank)
    questions = opening.questions(_ask_whether_begun(asker))
    asker.say(f"{opening.prompter.table_intro} `back` asks the last question again.")
    answers: dict[int, str] = {}  # by the question's index
    to_ask = list(range(len(questions)))
    while True:
        _ask_questions(questions, to_ask, answers, asker)
        # Clear the fields that `blank` was dealt at random and that no question asks for.
        fields = dict.fromkeys(opening.prompter.dealt_fields, "")
        # Several questions may fill one field, such as the rows of a market.
        for index, (field, *_, separator) in enumerate(questions):
            fields[field] = separator.join(filter(None, [fields.get(field), answers[index]]))
        try:
            return with_fields(blank, fields)
        except InputError as error:
            asker.complain(error)
            asker.say("Correct what is wrong. Enter keeps an answer, and `back` goes further.")
            faulty = [field.lower() for field in error.fields]
            to_ask = [index for index, question in enumerate(questions) if question.field in faulty]
            to_ask = to_ask or list(range(len(questions)))


def _ask_whether_begun(asker: Asker) -> bool:
    while True:  # this is the first question, so there is none to go back to
        with suppress(Withdrawn):
            return asker.confirm("Has anyone moved yet?", default=False)


def _ask_questions(
    questions: list[Question], to_ask: list[int], answers: dict[int, str], asker: Asker
) -> None:
    """Asks the questions with these indexes, and updates `answers`. Withdrawing goes back one."""
    while to_ask:
        index = to_ask[0]
        question = questions[index]
        try:
            default = answers.get(index, question.default)
            answers[index], echo = asker.ask(question.prompt, question.read, default)
        except Withdrawn:
            if index > 0:
                to_ask.insert(0, index - 1)
            continue
        del to_ask[0]
        if echo:
            asker.echo(echo.splitlines())
