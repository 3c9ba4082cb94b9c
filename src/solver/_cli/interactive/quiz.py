"""Asks puzzles, and asks the missed ones again."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from solver import Grade, InputError, Move, Puzzle, PuzzleSchedule, Session, defaults
from solver._cli import render, review_text
from solver._cli.interactive.flags import Limits
from solver._cli.interactive.terminal import Terminal
from solver._text import plural, shorten, tidy
from solver.dialogue import Dialogue, Withdrawn

TRIES = 3  # of one puzzle in one run
COMMANDS = "`skip` shows the answer, `moves` lists the moves, and `quit` leaves."


class Quiz:
    def __init__(self, terminal: Terminal, limits: Limits) -> None:
        self.terminal, self.limits = terminal, limits
        self.schedule: PuzzleSchedule | None = PuzzleSchedule()

    def run(self, puzzles: Sequence[Puzzle], every: bool) -> None:
        say = self.terminal.say
        if not puzzles:
            say("No puzzles: no clear mistake was found and confirmed.")
            return
        due = self._due(puzzles)
        due += [puzzle for puzzle in puzzles if every and puzzle not in due]
        if not due:
            say(f"Nothing is due today, of {plural(len(puzzles), 'puzzle')}; --all asks anyway.")
            return
        say(f"Find a better move than was played. {COMMANDS}")
        waiting = deque((number, puzzle, 1) for number, puzzle in enumerate(due, 1))
        results: list[bool] = []
        with suppress(EOFError):
            while waiting:
                number, puzzle, attempt = waiting.popleft()
                again = ", again" if attempt > 1 else ""
                say(f"\nPuzzle {number} of {len(due)}{again}: {_origin(puzzle)}", "bold")
                solved = self._ask(puzzle)
                if attempt == 1:  # a later try has just seen the answer
                    results.append(solved)
                    self._mark(puzzle, solved)
                if not solved and attempt < TRIES:
                    waiting.append((number, puzzle, attempt + 1))
        later = " The missed ones will come back." if self.schedule and not all(results) else ""
        say(f"\nSolved {sum(results)} of {len(results)} at the first try.{later}")

    def _ask(self, puzzle: Puzzle) -> bool:
        terminal, limits = self.terminal, self.limits
        terminal.say(render.board(puzzle.position))
        answer, grade = self._answer(puzzle), None
        if answer:
            with terminal.busy("Thinking"):
                grade = puzzle.grade(answer, limits.time, limits.nodes, seed=limits.seed)
            terminal.say(_verdict(puzzle, grade), "green" if grade.sound else "red")
        cost = f"{puzzle.played.words}, which cost {review_text.loss(puzzle)}"
        played = review_text.row("Played", cost)
        # The reason is about the move that it stands under.
        if grade and grade.mistake and grade.move != puzzle.played:
            yours = review_text.row("Yours", grade.move.words)
            lines = [yours, *review_text.explanation(grade), played]
        else:
            lines = [played, *review_text.explanation(puzzle)]
        terminal.console.print("\n".join(lines), soft_wrap=True)
        return grade is not None and grade.sound

    def _answer(self, puzzle: Puzzle) -> Move | None:
        """One decision, or None if the player gives up."""
        position, terminal = puzzle.position, self.terminal
        seats: list[int | str] = [defaults.LEVEL] * position.players
        seats[(position.turn or 1) - 1] = "human"
        while True:
            dialogue = Dialogue(Session(position, seats, seed=0), terminal)
            prompt = " ".join(filter(None, [f"p{position.turn}", dialogue.prompt]))
            try:
                typed = tidy(terminal.line(f"{prompt}> ", lambda: [*map(str, position.moves())]))
                if typed in ("quit", "q", "exit"):
                    raise EOFError
                if typed == "skip":
                    return None
                if typed == "moves":
                    terminal.echo([heading for heading, _ in dialogue.menu()])
                elif typed in ("help", "?"):
                    terminal.say(f"{dialogue.help}\n{COMMANDS}")
                else:
                    for moves in dialogue.enter(typed):
                        return moves[0]
            except InputError as error:
                terminal.complain(error)
            except Withdrawn:
                terminal.say("Nothing was played.")

    def _due(self, puzzles: Sequence[Puzzle]) -> list[Puzzle]:
        try:
            return self.schedule.due(puzzles) if self.schedule else [*puzzles]
        except (InputError, OSError) as error:
            self._forget(error)
            return [*puzzles]

    def _mark(self, puzzle: Puzzle, solved: bool) -> None:
        try:
            if self.schedule:
                self.schedule.mark(puzzle, solved)
        except (InputError, OSError) as error:
            self._forget(error)

    def _forget(self, error: Exception) -> None:
        self.terminal.complain(f"Your answers will not be remembered: {error}")
        self.schedule = None


def _origin(puzzle: Puzzle) -> str:
    file = f" of {shorten(Path(puzzle.source).name)}" if puzzle.source else ""
    return f"move {puzzle.number}{file}"


def _verdict(puzzle: Puzzle, grade: Grade) -> str:
    if grade.move == puzzle.best:
        return "Right: that is the best move."
    if grade.sound:
        return f"Right: that is about as good as the best. It loses {review_text.loss(grade)}."
    if grade.uncertain:
        return f"Too uncertain to call: that may lose {review_text.loss(grade)} of win chance."
    same = ", as it did in the game" if grade.move == puzzle.played else ""
    return f"Missed: that loses {review_text.loss(grade)} of win chance{same}."
