"""Questions and answers for the interactive commands.

On a terminal the prompt has completion and history. Piped input is read as plain lines.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from solver import InputError
from solver._cli import render
from solver._cli.streams import unescaped
from solver._text import MAX_TEXT, escape_controls, quote, tidy
from solver.dialogue import Withdrawn

T = TypeVar("T")


class _LineCompleter(Completer):
    """Offers the next word of each known line that begins with what has been typed."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        *typed, partial_word = document.text_before_cursor.lower().lstrip().split(" ")
        count = len(typed)
        offers = {
            words[count]: None
            for words in map(str.split, self.lines)
            if len(words) > count and [word.lower() for word in words[:count]] == typed
        }
        for word in offers:
            if word.lower().startswith(partial_word):
                yield Completion(word, -len(partial_word))


class Terminal:
    """The person at the keyboard, as a `solver.dialogue.Asker`.

    Ctrl-D, or the end of piped input, raises EOFError. Ctrl-C raises KeyboardInterrupt.
    """

    def __init__(self) -> None:
        self.console = render.console()
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._completer = _LineCompleter()
        self._session = self._open_session() if self.interactive else None

    def _open_session(self) -> PromptSession[str]:
        keys = KeyBindings()

        @keys.add("c-c", filter=Condition(lambda: bool(session.default_buffer.text)))
        def clear_line(event: KeyPressEvent) -> None:
            event.current_buffer.reset()

        # A completion menu would reserve rows below the prompt, and the board needs them.
        session: PromptSession[str] = PromptSession(
            completer=self._completer,
            complete_style=CompleteStyle.READLINE_LIKE,
            reserve_space_for_menu=0,
            key_bindings=keys,
            output=create_output(unescaped(sys.stdout)),
        )
        return session

    def say(self, text: RenderableType = "", style: str = "") -> None:
        self.console.print(text, style=style or None)

    def say_all(self, lines: Iterable[RenderableType]) -> None:
        self.console.print(Group(*lines))

    def complain(self, error: object) -> None:
        self.say(str(error), "red")

    def echo(self, items: Sequence[str]) -> None:
        self.say(Padding(Columns(map(Text, items), padding=(0, 3)), (0, 2), expand=False))

    def spinner(self, text: str) -> AbstractContextManager[object]:
        return self.console.status(text) if self.interactive else nullcontext()

    def read_line(self, prompt: str, completions: Callable[[], list[str]] = list) -> str:
        """The next line, stripped. `completions` gives the lines that Tab can complete."""
        if self._session:
            self._completer.lines = completions()
            return self._session.prompt(escape_controls(prompt)).strip()
        self.console.print(prompt, end="", soft_wrap=True)
        typed = self._piped_line()
        # Nothing echoes piped input, so print it to make the output read as a conversation.
        shown = "".join(letter for letter in typed[:200] if letter.isprintable())
        self.console.print("" if sys.stdin.isatty() else shown, soft_wrap=True)
        return typed

    def _piped_line(self) -> str:
        typed = part = sys.stdin.readline(MAX_TEXT + 1)
        if not typed:
            self.say()
            raise EOFError
        # Discard the rest of an overlong line. Its start is enough for tidy() to refuse it.
        while len(part) > MAX_TEXT and not part.endswith("\n"):
            part = sys.stdin.readline(MAX_TEXT + 1)
        return typed.strip()

    def ask(self, prompt: str, read: Callable[[str], T], default: str = "") -> T:
        """Asks until `read` accepts the answer, which it gets tidied."""
        prompt += f" [{default}]: " if default else ": "
        while True:
            try:
                typed = tidy(self.read_line(prompt))
                if typed == "quit":
                    raise EOFError
                if typed in ("back", "undo"):
                    raise Withdrawn
                return read(typed or default)
            except InputError as error:
                self.complain(error)

    def confirm(self, question: str, default: bool) -> bool:
        return self.ask(f"{question} (yes or no)", _yes_or_no, "yes" if default else "no")

    def choose(self, question: str, options: Sequence[str], default: str = "") -> int:
        """Takes an option's number, or a word that only one option has."""

        def read(text: str) -> int:
            if text in map(str, range(1, len(options) + 1)):
                return int(text) - 1
            named = [n for n, option in enumerate(options) if f" {text} " in f" {option.lower()} "]
            if len(named) != 1:
                raise InputError(f"give a number from 1 to {len(options)}, or `back`")
            return named[0]

        numbered = [f"{number:2}. {option}" for number, option in enumerate(options, 1)]
        self.say(Columns(map(Text, numbered), padding=(0, 2), column_first=True))
        return self.ask(question, read, default)


def _yes_or_no(text: str) -> bool:
    if text not in ("y", "yes", "n", "no"):
        raise InputError(f"answer yes or no, not {quote(text)}")
    return text.startswith("y")
