"""City of Glass for people: moves in words, the board as a diagram, and the rulebook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from solver._core.games.glass.rules import MAX_HELD, SOLO_FAME, SOLO_TURNS, WORKERS
from solver._core.rules import ROUNDS
from solver._games.board import as_json
from solver._games.glass.board import Amounts, Board, Card, Contract, RowName, cards_in
from solver._games.glass.cards import AnyDeck, Kinds
from solver._games.glass.game import Glass, dice_words
from solver._games.glass.parts import Parts
from solver._games.presentation import (
    Line,
    Option,
    Presentation,
    Rulebook,
    Section,
    in_force,
    section,
)
from solver._text import listing

_WIDTH = 80  # of the diagram
_GAP = 2  # spaces between columns
_CARD_WIDTH = 20  # at least

_SUMMARY = """\
Complete contracts for experience, and befriend nobles with it for Fame. The
first to one Fame more than there are players wins. Alone, reach 4 Fame in 12
turns (3 with rules=easy, 5 with rules=hard). A turn has three parts.

1. Workers. Place every free one, or with none free move one or stay. Workers
   that share a contract with a rival are locked there until it is completed.
     bid 2r1s      bid 1 4 7      move 2r1s to 3e2d      stay
2. Dice. Roll three. Take all they show, or give up a die and roll again.
     take          reroll
3. One action. Complete a contract that your worker is on, befriend a noble
   whose experience you have, pay twice a noble's Fame to send it away, or pass.
     complete 2r1s      befriend 2R1N      bribe 3C pay 1r1g      pass

Name a card by what it asks for, or by the number of its slot. At a real table,
say what chance did: roll 2r1g, draw 2p1s."""


def _difficulty(name: str, other: str) -> Option:
    fame, usual = SOLO_FAME[name], SOLO_FAME["normal"]
    words = f"Reach {fame} Fame in {SOLO_TURNS} turns, instead of {usual}."
    return Option(name, name.title(), words, players=(1,), excludes=(other,))


def _faces_as_json(deck: AnyDeck) -> list[dict[str, Any]]:
    """Each face, with its card's design and the number of copies that its faces share."""
    faces = []
    for number, card in deck.cards.items():
        design = number // deck.max_faces
        faces.append(as_json(card) | {"design": design, "copies": deck.copies[design]})
    return faces


class GlassPresentation(Presentation[Glass, Board, Parts]):
    summary = _SUMMARY
    options = (
        Option("spend", "Spend experience", "A noble uses up the experience that it asks for."),
        _difficulty("easy", "hard"),
        _difficulty("hard", "easy"),
    )

    def describe(self, board: Board, move: Parts) -> str:
        materials, card = self.game.materials, move.contract or move.noble
        match move.action:
            case "bid":
                return f"place a worker on {_contract_words(board, move.slot)}"
            case "move":
                source, target = (_contract_words(board, n) for n in (move.from_slot, move.slot))
                return f"move a worker from {source} to {target}"
            case "stay":
                return "leave the workers where they are"
            case "roll" | "take":
                return f"{move.action} {materials.words(materials.tally(move.dice))}"
            case "reroll":
                return f"give up a die and roll {dice_words(board.dice_in_hand - 1)} afresh"
            case "complete":
                return f"complete {_contract_words(board, move.slot)}"
            case "befriend" if move.noble:
                return f"befriend {move.noble.words}"
            case "bribe" if move.noble:
                return f"spend {move.noble.bribe} materials to bribe away {move.noble.words}"
            case "pay":
                return f"pay {materials.words(move.payment)} of the bribe"
            case "draw":
                return f"deal {card.words}" if card else "draw nothing, as the deck has run out"
        return "pass"

    def rulebook(self, board: Board) -> Rulebook:
        options, custom_set = in_force(self.options, board.rules), self.game.component_set.field
        return Rulebook(self.game.title, options, custom_set or None, _rule_sections(board))

    def notes(self, board: Board, *, plain: bool = False) -> list[str]:
        notes = []
        if board.stand_in:
            notes.append("The stand-in set is in use: these are not the published cards or dice.")
        if not board.decks_exact:
            in_notation = "`gone` or `befriended` is incomplete"
            reason = "some of the cards that have left are not known" if plain else in_notation
            notes.append(f"Deck odds are approximate: {reason}.")
        return notes

    def points_won(self, move: Parts) -> Mapping[str, int]:
        return {"nobles": move.noble.fame} if move.noble and move.action == "befriend" else {}

    def pieces_won(self, move: Parts) -> Sequence[str]:
        return [move.noble.name] if move.noble and move.action == "befriend" else []

    def catalogue(self) -> dict[str, Any]:
        return {
            "nobles": _faces_as_json(self.game.nobles),
            "contracts": _faces_as_json(self.game.contracts),
            "most_held": MAX_HELD,
        }

    def diagram(self, board: Board, move: Parts | None = None) -> list[Line]:
        decks, task = board.decks, board.task
        facts = [f"{board.target} Fame wins"]
        if board.round:
            facts.append(f"turn {board.round} of {board.rounds}")
        if "spend" in board.rules:
            facts.append("nobles use up experience")
        bribed = f", {decks.bribed} bribed" if decks.bribed else ""
        key = "cost > experience [bidders]"
        if not task[1].isdigit():  # a seat, such as p1, keeps its small letter
            task = task[0].upper() + task[1:]
        return [
            [(self.game.title, "bold"), (f"  {', '.join(facts)}", "")],
            [("Nobles", "bold"), (f"  {decks.nobles} in the deck{bribed}", "dim")],
            *_grid(self._slot_cells(board, "nobles", move), 4, _CARD_WIDTH),
            [("Contracts", "bold"), (f"  {decks.contracts} in the deck; {key}", "dim")],
            *_grid(self._slot_cells(board, "contracts", move), 3, _CARD_WIDTH),
            *self._player_lines(board, move),
            *_legend(self.game.materials),
            *_legend(self.game.experience),
            # The dice, and the choice of an action, appear only on this line.
            _marked([(task, "bold")], bool(move and (move.dice or move.action == "pass"))),
        ]

    def _slot_cells(self, board: Board, row_name: RowName, move: Parts | None) -> list[Line]:
        touched = (move.slot, move.from_slot) if move and move.row == row_name else ()
        cells: list[Line] = []
        for slot, card in enumerate(board.row(row_name), 1):
            if card:
                face = _marked(self._card_face(board, slot, card), slot in touched)
                cells.append([(f"{slot:>3} ", "dim"), *face])
            else:
                blank = "(to be dealt)" if slot in board.waiting(row_name) else "(empty)"
                cells.append(_marked([(f"{slot:>3} {blank}", "dim")], slot in touched))
        return cells

    def _card_face(self, board: Board, slot: int, card: Card) -> Line:
        """The tint "good" shows a card that the mover could complete or befriend."""
        game, mover = self.game, board.moving_player()
        if isinstance(card, Contract):
            bidders = "".join(map(str, board.bidders(slot)))
            ready = slot in mover.bids and not mover.lacks(card)
            return [
                *_tinted(game.materials, card.cost),
                (" > ", "dim"),
                *_tinted(game.experience, card.experience),
                (f" [{bidders}]" if bidders else "", "good" if ready else "bold"),
            ]
        return [
            *_tinted(game.experience, card.needs),
            (f" {card.fame} Fame", "bold" if mover.lacks(card) else "good"),
        ]

    def _player_lines(self, board: Board, move: Parts | None) -> list[Line]:
        titles = ("", "Fame", "Materials", "Experience", "Workers")
        rows: list[list[Line]] = [[[(title, "dim")] for title in titles]]
        for player in board.players:
            moving = player.seat == board.mover and board.phase != "ended"
            action = move.action if move and moving else None
            workers = [*map(str, player.bids), *["free"] * player.free_workers]
            rows.append(
                [
                    [(f"{'>' if moving else ' '} p{player.seat}", "bold" if moving else "")],
                    [(str(player.points), "bold")],
                    _marked(_tinted(self.game.materials, player.materials), action == "pay"),
                    _tinted(self.game.experience, player.experience),
                    _marked([(" ".join(workers), "")], action == "stay"),
                ]
            )
        widths = [max(map(_length, column)) + _GAP for column in zip(*rows, strict=True)]
        return [_joined(row, widths) for row in rows]


def _contract_words(board: Board, slot: int | None) -> str:
    assert slot
    words = cards_in(board.contracts)[slot].words
    rivals = [f"p{seat}" for seat in board.bidders(slot) if seat != board.mover]
    return f"{words} (against {listing(rivals)})" if rivals else words


def _tinted(kinds: Kinds, amounts: Amounts) -> Line:
    """An amount in notation, with each kind in its colour."""
    spans: Line = [(f"{n}{kind.letter}", kind.colour) for n, kind in kinds.present(amounts)]
    return spans or [("-", "")]


def _marked(cell: Line, is_marked: bool) -> Line:
    return [("".join(text for text, _ in cell), "marked")] if is_marked else cell


def _legend(kinds: Kinds) -> list[Line]:
    cells: list[Line] = [[(k.letter, k.colour), (f" {k.name}", "dim")] for k in kinds.kinds]
    return _grid(cells, len(cells), 0)


def _grid(cells: list[Line], max_columns: int, min_width: int) -> list[Line]:
    """Lays cells out in columns of equal width, as many as fit."""
    width = max(min_width, *(_length(cell) + _GAP for cell in cells))
    columns = max(1, min(max_columns, (_WIDTH + _GAP) // width))
    starts = range(0, len(cells), columns)
    return [_joined(cells[start : start + columns], [width] * columns) for start in starts]


def _joined(cells: list[Line], widths: list[int]) -> Line:
    """Pads every cell but the last to its width."""
    line: Line = []
    for cell, width in zip(cells, widths, strict=False):
        line += [*cell, (" " * (width - _length(cell)), "")]
    return [(text, tint) for text, tint in line[:-1] if text]


def _length(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def _rule_sections(board: Board) -> tuple[Section, ...]:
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
    return (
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
