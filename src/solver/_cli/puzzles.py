"""`solver puzzles`: asks a player's own mistakes as puzzles, and asks the missed ones again."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

import solver
from solver import Grade, InputError, Move, Puzzle, PuzzleSchedule, Session, defaults
from solver._cli import options, render, review
from solver._cli.advice_text import Reader
from solver._cli.options import SearchOptions
from solver._cli.progress import ProgressBar, advice_if_stopped
from solver._cli.review_text import cost_words, labelled_row, print_explanation
from solver._cli.terminal import Terminal
from solver._text import plural, shorten, tidy
from solver.dialogue import Dialogue, Withdrawn

MAX_ATTEMPTS = 3  # at one puzzle in one run
COMMAND_HELP = "`skip` shows the answer, `moves` lists the moves, and `quit` leaves."


@click.command(cls=options.Command, examples=[review.EXAMPLE_GAMES, "solver puzzles games --me 1"])
@review.records_argument
@click.option(
    "--me",
    metavar="NAME_OR_SEAT",
    help="Whose mistakes to ask, such as Ann or 2.  "
    "[default: the person named in most games, or else every player]",
)
@review.time_option
@review.nodes_option
@options.threads_option
@review.seed_option
@options.components_option
@click.option("--all", "ask_all", is_flag=True, help="Also ask the puzzles that are not due yet.")
@options.details_option
@options.json_option(help="Print all the puzzles as JSON, and ask nothing.")
def puzzles(
    *,
    records: Sequence[str],
    me: str | None,
    components: Path | None,
    ask_all: bool,
    details: bool,
    as_json: bool,
    **search: Any,
) -> None:
    """Practise the positions where a player went clearly wrong.

    It reviews the games, and asks for a better move wherever one lost 8 points of win chance or
    more. A puzzle that you miss comes back, in this run and on later days.

    RECORD is a game's file or a folder of games, or anything else that `solver review` takes.
    """
    sources = review.read_sources(records, components)
    with advice_if_stopped(review.RESUME_ADVICE), ProgressBar("Finding puzzles") as bar:
        result = solver.puzzles(
            sources, me=me, components=components, cache=True, progress=bar.update, **search
        )
    if len(result.skipped) == 1 and not result.games:
        raise options.with_safari_advice(result.skipped[0])
    review.print_skipped(result.skipped)
    options.print_notes(result.notes)
    if not result.games:
        raise InputError("no game was found to take puzzles from")
    if me is None:
        whose = f"{result.me}, {result.chosen}" if result.chosen else "every player"
        click.echo(f"These are the mistakes of {whose}. --me chooses a player.", err=True)
    if as_json:
        click.echo(json.dumps([puzzle.to_dict() for puzzle in result]))
    else:
        Quiz(Terminal(), SearchOptions(**search), details).run(list(result), ask_all)


class Quiz:
    """Asks puzzles at the prompt, and records the first answer to each in the schedule."""

    def __init__(self, terminal: Terminal, search: SearchOptions, details: bool) -> None:
        self.terminal, self.search, self.details = terminal, search, details
        self.schedule: PuzzleSchedule | None = PuzzleSchedule()

    def run(self, puzzles: Sequence[Puzzle], ask_all: bool) -> None:
        say = self.terminal.say
        if not puzzles:
            say("No puzzles: no clear mistake was found and confirmed.")
            return
        due = list(puzzles)
        with self._surviving_schedule_errors():
            due = self.schedule.due(puzzles) if self.schedule else due
        if ask_all:
            due += [puzzle for puzzle in puzzles if puzzle not in due]
        if not due:
            say(f"Nothing is due today, of {plural(len(puzzles), 'puzzle')}; --all asks anyway.")
            return
        say(f"Find a better move than was played. {COMMAND_HELP}")
        queue = deque((number, puzzle, 1) for number, puzzle in enumerate(due, 1))
        results: list[bool] = []
        with suppress(EOFError):  # the user left
            while queue:
                number, puzzle, attempt = queue.popleft()
                again = ", again" if attempt > 1 else ""
                file = f" of {shorten(Path(puzzle.source).name)}" if puzzle.source else ""
                say(f"\nPuzzle {number} of {len(due)}{again}: move {puzzle.number}{file}", "bold")
                solved = self._ask(puzzle)
                if attempt == 1:  # later attempts do not count, as the answer has been shown
                    results.append(solved)
                    if self.schedule:
                        with self._surviving_schedule_errors():
                            self.schedule.mark(puzzle, solved)
                if not solved and attempt < MAX_ATTEMPTS:
                    queue.append((number, puzzle, attempt + 1))
        later = " The missed ones will come back." if self.schedule and not all(results) else ""
        say(f"\nSolved {sum(results)} of {len(results)} at the first try.{later}")

    @contextmanager
    def _surviving_schedule_errors(self) -> Iterator[None]:
        """If the schedule's file cannot be used, says so and goes on without it."""
        try:
            yield
        except (InputError, OSError) as error:
            self.terminal.complain(f"Your answers will not be remembered: {error}")
            self.schedule = None

    def _ask(self, puzzle: Puzzle) -> bool:
        """Asks the puzzle, explains the answer, and returns whether it was solved."""
        terminal, search = self.terminal, self.search
        reader = Reader(
            puzzle.names or solver.player_names([""] * puzzle.position.players), self.details
        )
        terminal.say_all([render.board(puzzle.position), *reader.legend()])
        if puzzle.draw_words:
            terminal.say(puzzle.draw_words)
        grade = None
        if answer := self._read_answer(puzzle):
            with terminal.spinner("Thinking"):
                grade = puzzle.explain(answer, search.time, search.nodes, seed=search.seed)
            terminal.say(_verdict(puzzle, grade, reader), "green" if grade.sound else "red")
        played = labelled_row("Played", f"{puzzle.played.words}, {cost_words(puzzle, reader)}")
        print_row = partial(terminal.console.print, soft_wrap=True)
        # An explanation follows the move that it is about: a new mistake, or else the game's.
        if grade and grade.mistake and grade.move != puzzle.played:
            print_row(labelled_row("Yours", grade.move.words))
            print_explanation(terminal.console, grade, reader)
            print_row(played)
        else:
            print_row(played)
            print_explanation(terminal.console, puzzle, reader)
        return grade is not None and grade.sound

    def _read_answer(self, puzzle: Puzzle) -> Move | None:
        """One decision, or None if the player skips the puzzle."""
        position, terminal = puzzle.position, self.terminal
        seats: list[int | str] = [defaults.LEVEL] * position.players
        seats[(position.turn or 1) - 1] = "human"
        while True:
            # Short forms are read by playing them, so each try gets a scratch session.
            dialogue = Dialogue(Session(position, seats, seed=0), terminal)
            prompt = f"p{position.turn} {dialogue.prompt}".rstrip()
            try:
                line = terminal.read_line(f"{prompt}> ", lambda: [*map(str, position.moves())])
                typed = tidy(line)
                if typed in ("quit", "q", "exit"):
                    raise EOFError
                if typed == "skip":
                    return None
                if typed == "moves":
                    terminal.echo([text for text, _ in dialogue.menu()])
                elif typed in ("help", "?"):
                    terminal.say(f"{dialogue.help}\n{COMMAND_HELP}")
                else:
                    for moves in dialogue.enter(typed):
                        return moves[0]
            except InputError as error:
                terminal.complain(error)
            except Withdrawn:
                terminal.say("Nothing was played.")


def _verdict(puzzle: Puzzle, grade: Grade, reader: Reader) -> str:
    if grade.move == puzzle.best:
        return "Right: that is the best move."
    verdict = (
        grade.verdict_words
        if reader.details
        else f"{grade.grade_words}, {cost_words(grade, reader)}."
    )
    if grade.sound:
        return (
            f"Right. {verdict}" if reader.details else "Right: that is about as good as the best."
        )
    if grade.uncertain:
        return grade.verdict_words
    if grade.move == puzzle.played:
        return f"Missed: that is the move that was played. {verdict}"
    return f"Missed. {verdict}"
