"""Asks for the position on a real table, a row at a time."""

from rich.columns import Columns
from rich.padding import Padding
from rich.text import Text

from solver._cli.interactive.terminal import Terminal, Withdrawn
from solver._errors import InputError
from solver._games.guide import Fields, Question, guide_to
from solver._model.position import Position
from solver._model.position import read_position as parse


def with_fields(position: Position, changes: Fields) -> Position:
    """An empty value removes its field."""
    fields = guide_to(position._game).fields(position._state) | changes
    text = " ".join([position.game, *(f"{key}={value}" for key, value in fields.items() if value)])
    return parse(text, components=position._game.components)


def ask_position(blank: Position, terminal: Terminal) -> Position:
    """`blank` is any opening with the right seats and rules. The answers replace its deal."""
    guide = guide_to(blank._game)
    questions = guide.questions(blank._state, _has_begun(terminal))
    terminal.say(f"{guide.preface} `back` asks the last question again.")
    answers: dict[int, str] = {}
    pending = list(range(len(questions)))
    while True:
        _ask_each(questions, pending, answers, terminal)
        fields = dict.fromkeys(guide.dealt_fields, "")
        for index, (field, *_, glue) in enumerate(questions):
            fields[field] = glue.join(filter(None, [fields.get(field), answers[index]]))
        try:
            return with_fields(blank, fields)
        except InputError as error:
            terminal.complain(error)
            terminal.say("Correct what is wrong. Enter keeps an answer, and `back` goes further.")
            blamed = str(error).lower().partition(":")[0].split(", ")
            pending = [n for n, question in enumerate(questions) if question.field in blamed]
            pending = pending or list(range(len(questions)))


def _has_begun(terminal: Terminal) -> bool:
    try:
        return terminal.confirm("Has anyone moved yet?", default=False)
    except Withdrawn:
        return _has_begun(terminal)


def _ask_each(
    questions: list[Question], pending: list[int], answers: dict[int, str], terminal: Terminal
) -> None:
    while pending:
        index = pending[0]
        question = questions[index]
        try:
            default = answers.get(index, question.default)
            answers[index], echo = terminal.ask(question.prompt, question.read, default)
        except Withdrawn:
            pending[:0] = [index - 1] if index else []
            continue
        del pending[0]
        if echo:
            faces = Columns(map(Text, echo.splitlines()), padding=(0, 3))
            terminal.say(Padding(faces, (0, 2), expand=False))
