"""Splendor in words: its moves, its rules, and warnings about a position that looks wrong."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from solver._core.games.splendor import rules as core
from solver._core.rules import ROUNDS
from solver._games.board import as_json
from solver._games.presentation import (
    Line,
    Option,
    Presentation,
    Rulebook,
    Section,
    in_force,
    section,
)
from solver._games.splendor.board import Board, Card, Gems, Player, mover_of, unknown_cards
from solver._games.splendor.cards import (
    CARDS,
    CARDS_OF_A_COLOUR,
    EXTRA_NOBLES,
    NOBLE_POINTS,
    NOBLES,
    card_words,
)
from solver._games.splendor.diagram import draw_board
from solver._games.splendor.game import TARGET, Splendor
from solver._games.splendor.gems import COLOURS, LETTER_KEY, in_words
from solver._games.splendor.parts import Parts
from solver._text import plural

_SUMMARY = f"""\
Collect gems, buy cards and attract nobles. Once someone has 15 points the round
is finished, and the most points win; a tie goes to the fewer cards bought.
Gems: {LETTER_KEY}.
A card is named by its cost (3w7k) or its slot (3.1). A turn is one action:
  take wug      three different gems, or one of each if fewer colours are left
  take rr       two of one gem, from a pile of at least four
  reserve 7k    hold a card (three at most) and take a gold, if any is left
  reserve L2    the same with the top card of a deck, which only you see
  buy 7k        a face-up or reserved card; each card that you own takes one off
                the price in its colour, and gold stands for any gem
  pass          only when nothing else is legal
Add to the action, where needed:
  pay 5k2y      to spend more gold than you must
  return kk     to come down to ten tokens
  noble 4w4u    to choose between nobles; one visits, for 3 points, when the
                cards that you own meet its requirement"""


def _target_option(points: int) -> Option:
    words = f"The last round comes at {plural(points, 'point')} instead of {TARGET}."
    return Option(f"target={points}", f"Play to {points}", words)


_OPTIONS = (
    Option("fewer", "Take fewer", "You may choose to take only one or two different gems."),
    Option(
        "cap",
        "No returns",
        f"You may not take gems that would bring you above {core.MAX_TOKENS} tokens, "
        "so none ever go back.",
    ),
    _target_option(21),
)


class SplendorPresentation(Presentation[Splendor, Board, Parts]):
    summary = _SUMMARY
    options = _OPTIONS

    def diagram(self, board: Board, move: Parts | None = None) -> list[Line]:
        return draw_board(board, move)

    def describe(self, board: Board, move: Parts) -> str:
        if move.card:
            words = f"{move.action} {card_words(move.card)}"
        elif move.action == "draw":
            words = "draw nothing, as the deck has run out"
        elif move.action == "reserve":
            words = f"reserve the top card of deck {move.level}"
        else:
            words = f"take {in_words(move.gems)}" if move.action == "take" else "pass"
        if move.action == "buy":
            words += f" for {in_words(move.payment)}"
        if move.action == "reserve":
            words += " and take 1 gold" if move.gems.gold else ", without gold"
        if move.returned:
            words += f", then return {in_words(move.returned)}"
        return f"{words}, and receive noble {move.noble.name}" if move.noble else words

    def rulebook(self, board: Board) -> Rulebook:
        target = (_target_option(board.target),) * (board.target != TARGET)
        options = in_force(self.options, board.rules) + target
        return Rulebook(self.game.title, options, None, _rule_sections(board))

    def notes(self, board: Board, *, plain: bool = False) -> list[str]:
        if board.winners:
            return []
        notes = _card_notes(board, plain) + self._point_notes(board, plain)
        if not plain and any(unknown_cards(mover_of(board))):
            notes.append(
                f"p{board.mover} holds an unknown card. Buying it is not among the moves "
                "listed, and analysis averages over what it may be."
            )
        return notes

    def points_won(self, move: Parts) -> Mapping[str, int]:
        cards = move.card.points if move.card and move.action == "buy" else 0
        return {"cards": cards, "nobles": move.noble.points if move.noble else 0}

    def pieces_won(self, move: Parts) -> Sequence[str]:
        return (move.noble.name,) if move.noble else ()

    def tie_breaks(self, board: Board) -> Mapping[str, Sequence[int]]:
        return {"the fewest cards": [player.bonuses.total for player in board.players]}

    def catalogue(self) -> dict[str, Any]:
        nobles = NOBLES + EXTRA_NOBLES
        return {"cards": list(map(as_json, CARDS)), "nobles": list(map(as_json, nobles))}

    def _point_notes(self, board: Board, plain: bool) -> list[str]:
        """Points that no cards and nobles could have given."""
        game_nobles, notes = self.game.variant.nobles, []
        nobles_won = max(len(game_nobles), len(board.players) + 1) - len(board.nobles)
        absent_nobles = {*NOBLES, *game_nobles} - set(board.nobles)
        # The cards of each colour that the players might own: those in `gone`, if it lists all.
        owned, listed = _all_bonuses(board), _points_by_colour(board.gone)
        pools = {c: listed[c] if len(listed[c]) == owned[c] else _BOX_POINTS[c] for c in listed}
        for player in board.players:
            eligible = sum(not noble.needs - player.bonuses for noble in absent_nobles)
            if player.points not in _possible_points(player, pools, min(eligible, nobles_won)):
                cards = plural(player.bonuses.total, "card") if player.bonuses else "no cards"
                who = f"Player {player.seat}" if plain else f"p{player.seat}"
                check = "" if plain else f"; check `{who}`"
                notes.append(
                    f"{who} has {plural(player.points, 'point')} with {cards}, which the cards "
                    f"and nobles cannot explain{check}."
                )
        if notes or pools != listed:
            return notes
        scored = sum(player.points for player in board.players)
        from_cards = sum(card.points for card in board.gone)
        if scored - from_cards not in range(0, NOBLE_POINTS * nobles_won + 1, NOBLE_POINTS):
            bought = "bought" if plain else "in `gone`"
            notes.append(
                f"The players have {plural(scored, 'point')} in all, and the cards {bought} give "
                f"{from_cards}; nobles cannot explain the difference."
            )
        return notes


def _card_notes(board: Board, plain: bool) -> list[str]:
    """Where `gone` and the players' bonuses disagree."""
    source, owned, notes = "the table as entered" if plain else "`gone`", _all_bonuses(board), []
    listed = Gems(*map(len, _points_by_colour(board.gone).values()))
    if surplus := listed - owned:
        more = f"more {max(surplus, key=surplus.__getitem__)} cards than the players own"
        notes.append(f"{source.capitalize()} lists {more}; check both.")
    # This is no error: while `gone` is incomplete, random draws can deal a bought card again.
    colour = max(owned, key=owned.__getitem__)
    if owned[colour] > CARDS_OF_A_COLOUR:
        notes.append(f"The players own {owned[colour]} {colour} cards, more than the box holds.")
    if not board.decks_exact:
        unlisted = plural(owned.total - len(board.gone), "bought card")
        notes.append(f"Deck odds are approximate: {source} leaves out {unlisted}.")
    return notes


def _all_bonuses(board: Board) -> Gems:
    return sum((player.bonuses for player in board.players), Gems())


def _points_by_colour(cards: Sequence[Card]) -> dict[str, tuple[int, ...]]:
    return {c: tuple(card.points for card in cards if card.bonus == c) for c in COLOURS[:-1]}


_BOX_POINTS = _points_by_colour(CARDS)


def _possible_points(player: Player, pools: Mapping[str, tuple[int, ...]], nobles: int) -> set[int]:
    """Every score from the player's numbers of cards out of the pools, and up to `nobles`."""
    totals = {NOBLE_POINTS * count for count in range(nobles + 1)}
    for colour, pool in pools.items():
        sums = _subset_sums(pool)[min(player.bonuses[colour], len(pool))]
        totals = {total + more for total in totals for more in sums}
    return totals


@lru_cache(maxsize=256)
def _subset_sums(pool: tuple[int, ...]) -> list[set[int]]:
    """For each number of cards from the pool, what they can be worth together."""
    sums: list[set[int]] = [{0}, *(set() for _ in pool)]
    for points in pool:
        for count in range(len(pool), 0, -1):
            sums[count] |= {total + points for total in sums[count - 1]}
    return sums


def _rule_sections(board: Board) -> tuple[Section, ...]:
    seats, tokens = len(board.players), board.token_limit
    bank = Gems(*core.starting_bank(seats))
    if "fewer" in board.rules:
        take = "Take one, two or three gems of different colours."
    else:
        take = (
            "Take three gems of different colours. If the bank has fewer colours left, "
            "take one of each."
        )
    if "cap" in board.rules:
        limit = (
            f"You may hold {tokens} tokens, gold included, and may not take gems that would "
            f"bring you above that. Reserving with {tokens} in hand gives no gold."
        )
    else:
        limit = (
            f"If you now hold more than {tokens} tokens, gold included, return any that you "
            f"like until you have {tokens}."
        )
    return (
        section(
            "The aim",
            "Collect gems and spend them on cards, which score points and make later cards "
            f"cheaper. The race is to {plural(board.target, 'point')}.",
        ),
        section(
            "The table",
            f"With {seats} players the bank starts with {bank.white} gems of each colour "
            f"and {bank.gold} gold, and there are {seats + 1} nobles.",
            "Each of the three decks shows four cards, and replaces one that leaves while it can. "
            "A card has its points and its own colour at the top, and its cost below.",
        ),
        section(
            "On your turn, do one thing",
            take,
            "Or take two gems of one colour, if the bank has at least four of it.",
            "Or reserve a card: a face-up one, or the top of a deck, which only you see. Take one "
            f"gold with it, if any is left. You may hold {board.hand_limit} reserved cards, and "
            "the only way to be rid of one is to buy it.",
            "Or buy a card, face up or reserved by you. Each card that you own takes one gem of "
            "its colour off the price, and gold stands for any gem.",
            "You may pass only if you can do none of these.",
        ),
        section(
            "Then",
            "First see the card that replaces yours, or the one that you reserved from a deck.",
            limit,
            f"If you own the cards that a noble shows, the noble visits you, for {NOBLE_POINTS} "
            "points. Tokens do not count towards this. Only one comes in a turn, of your choice.",
        ),
        section(
            "The end",
            f"Once someone has {plural(board.target, 'point')}, finish the round, so that all "
            "have had as many turns. The most points win. A tie goes to whoever bought the fewest "
            "cards, and after that the win is shared.",
            "The game is also scored if everyone passes in a row, or if a game against bots has "
            f"lasted {ROUNDS} rounds.",
        ),
    )
