"""The rules and options of City of Glass in words."""

from collections import Counter

from solver._core.games.glass.rules import SOLO_TURNS
from solver._core.rules import ROUNDS
from solver._games.glass.board import Board
from solver._games.glass.table import WORKERS
from solver._games.glass.variant import SOLO_FAME
from solver._games.presentation import Option, Rulebook, in_force, section
from solver._text import listing


def _difficulty(name: str, other: str) -> Option:
    fame, usual = SOLO_FAME[name], SOLO_FAME["normal"]
    words = f"Reach {fame} Fame in {SOLO_TURNS} turns, instead of {usual}."
    return Option(name, name.title(), words, players=(1,), excludes=(other,))


OPTIONS = (
    Option("spend", "Spend experience", "A noble uses up the experience that it asks for."),
    _difficulty("easy", "hard"),
    _difficulty("hard", "easy"),
)


def rulebook(title: str, board: Board, custom_set: str | None) -> Rulebook:
    solo, target = len(board.players) == 1, board.target
    faces = listing(f"{count} {name}" for name, count in Counter(board.die).items())
    if solo:
        race = f"Reach {target} Fame within {board.rounds} turns."
        end = [f"You win as soon as you have {target} Fame, and lose if the last turn ends first."]
    else:
        race = f"Be the first to {target} Fame."
        end = [
            f"The first player with {target} Fame wins at once; the round is not finished.",
            f"A game against bots stops after {ROUNDS} rounds. Then the most Fame wins, and a tie "
            "goes to the most experience.",
        ]
    sections = (
        section(
            "The aim",
            "Roll for materials, use them on contracts to gain experience, and befriend nobles "
            f"with that for Fame. {race}",
        ),
        section(
            "The table",
            f"{len(board.nobles)} nobles and {len(board.contracts)} contracts are on show, and one "
            "that leaves is replaced. A contract has its cost above and the experience that it "
            "gives below. A noble has its Fame in stars, and the experience that it asks for.",
            f"The materials are {listing(kind.plural for kind in board.materials)}. Experience is "
            f"in {listing(kind.plural for kind in board.experience)}.",
        ),
        section(
            "First, your workers",
            f"You have {WORKERS}. Place each free one on a different contract. If none is free, "
            "you may move one instead.",
            (
                "You may join a rival's worker. All the workers on that contract are then locked "
                "there until one of their owners completes it."
            )
            * (not solo),
        ),
        section(
            "Second, the dice",
            "Roll three dice and take the materials that they show. Or give up that roll and a "
            "die, and roll two; or again, and roll one. The last die must be taken.",
            f"The faces of each die: {faces}.",
        ),
        section(
            "Third, one action",
            "Complete a contract that your worker is on: pay its materials and gain its "
            "experience. Every worker on it is free again.",
            "Or befriend a noble whose experience you have, and gain its Fame. "
            + (
                "That experience is used up."
                if "spend" in board.rules
                else "You keep the experience."
            ),
            "Or bribe a noble to leave, so that another comes. It costs twice the noble's Fame, "
            "in any materials.",
            "Or pass.",
        ),
        section("The end", *end),
        section(
            "About these rules",
            "They come from the publisher's summary, with our own rulings where that is silent, "
            "so the printed rules may differ.",
            "The cards and dice are a stand-in, not the published ones." * board.stand_in,
        ),
    )
    return Rulebook(title, in_force(OPTIONS, board.rules), custom_set, sections)
