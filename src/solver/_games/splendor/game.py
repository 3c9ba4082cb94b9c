"""Splendor on the Game contract. It settles what the core leaves open: hidden cards and draws."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from solver._core.games.splendor import rules as core
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR, Rules
from solver._errors import IllegalMoveError, InputError, NotationError
from solver._games.chance import Chance
from solver._games.game import ChanceOutcome, Event, Game, Played, Steps
from solver._games.presentation import Line, Rulebook
from solver._games.splendor import referee, terminal
from solver._games.splendor.board import Board, board_of, catalogue
from solver._games.splendor.cards import CARDS, CARDS_OF_A_COLOUR, NOBLES
from solver._games.splendor.gems import COLOURS, KEY, counts, lacking, one
from solver._games.splendor.moves import Request, Turn, turn_of, turn_words
from solver._games.splendor.notation import fields_of, read_house_rules, read_table, read_target
from solver._games.splendor.parts import Parts, parts_of
from solver._games.splendor.points import point_notes
from solver._games.splendor.rulebook import OPTIONS, rulebook
from solver._games.splendor.table import TARGET, UNKNOWN_CARD, Table, Variant, unpack
from solver._games.training import ColourRotation
from solver._text import plural

_SUMMARY = f"""\
Collect gems, buy cards and attract nobles. Once someone has 15 points the round
is finished, and the most points win; a tie goes to the fewer cards bought.
Gems: {KEY}.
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

RUN_OUT = (core.DRAW << 12 | core.EMPTY,)  # no step of the core, which counts its decks
_SPELLINGS: dict[Steps, str] = {RUN_OUT: "draw -"}  # of moves that read the same on any table


class Splendor(Game):
    name = "splendor"
    title = "Splendor"
    seat_counts = range(2, 5)
    summary = _SUMMARY
    offered = OPTIONS
    training_rules = ("", "", "", "", "", "fewer,cap", "fewer,cap", "fewer", "cap")

    rules: core.SplendorRules

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.options = variant.options
        self.rules = core.SplendorRules(CARDS, *variant)

    @classmethod
    @lru_cache(maxsize=512)
    def of(cls, variant: Variant) -> Self:
        return cls(variant)

    @classmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        """`options` may hold `target=21` beside the house rules."""
        _refuse_components(components)
        target, house = TARGET, []
        for option in options.split(","):
            if option.startswith("target="):
                target = read_target(option.removeprefix("target="))
            else:
                house.append(option)
        variant = Variant(NOBLES, players, target, *read_house_rules(",".join(house)))
        whole, nobles = cls.of(variant), []

        def choose(pile: int, left: Sequence[int]) -> int:
            if pile != core.NOBLE_PILE:
                return _top(chance, pile, left)
            nobles.append(chance.top("nobles", left))
            return nobles[-1]

        table = whole.table(whole.rules.opening_by(choose))
        # A game knows only its own nobles, in the order dealt.
        game = cls.of(variant._replace(nobles=tuple(NOBLES[n] for n in nobles)))
        return game, game.rules.pack(table._replace(nobles=range(len(nobles))))

    @classmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Self, bytes]:
        _refuse_components(components)
        variant, table = read_table(fields)
        game = cls.of(variant)
        return game, game.pack(table)

    def table(self, state: bytes) -> Table:
        return unpack(self.rules, state)

    def pack(self, table: Table) -> bytes:
        try:
            return self.rules.pack(table)
        except ValueError as error:
            raise NotationError("position", f"{error}") from None

    def fields(self, state: bytes) -> Mapping[str, object]:
        return fields_of(self.variant, self.table(state))

    def spell(self, state: bytes, steps: Steps) -> str:
        if (text := _SPELLINGS.get(steps)) is None:
            turn = turn_of(self.variant, self.table(state), steps)
            text = turn.spelled()
            if not (turn.paid or turn.noble):
                _SPELLINGS[steps] = text
        return text

    def describe(self, state: bytes, steps: Steps) -> str:
        if steps == RUN_OUT:
            return "draw nothing, as the deck has run out"
        table = self.table(state)
        return turn_words(self.variant, table, turn_of(self.variant, table, steps))

    def split(self, line: str) -> list[str]:
        return referee.split_line(line)

    def read(self, state: bytes, text: str) -> Steps:
        actor = self.rules.to_act(state)
        if actor == NO_ACTOR:
            raise IllegalMoveError("move", "the game is over")
        if actor == CHANCE_ACTOR or text.startswith("draw "):
            if (card := referee.read_draw(self, state, text)) == core.EMPTY:
                raise IllegalMoveError("draw", "name a card")
            return (core.DRAW << 12 | card,)
        return referee.find_move(self, state, referee.read_request(self.table(state), text))

    def draw(self, state: bytes, chance: Chance) -> int:
        cards = [step & 127 for step, _ in self.rules.chances(state)]
        return core.DRAW << 12 | _top(chance, CARDS[cards[0]].level, cards)

    def play(self, state: bytes, line: str, chance: Chance | None) -> Played:
        pieces = self.split(line)
        played = Played(state, ())
        if not pieces[0].startswith("draw "):
            move = pieces.pop(0)
            state = self.show_bought_card(state, move)
            steps = self.read(state, move)
            played = self.extend(Played(state, ()), steps)
            blind = steps[0] >> 12 == core.RESERVE_BLIND
            if blind and pieces:
                card = referee.read_draw(self, played.state, pieces.pop(0), steps[0] & 127)
                played = self._name_blind_card(played, card)
            elif blind:
                return self.apply(state, steps, chance)
            elif pieces == ["draw -"] and self._left_a_gap(played.state, steps):
                pieces.clear()
        for piece in pieces:
            played = self._refill(played, piece)
        return self.resolve_chance(played, chance)

    def apply(self, state: bytes, steps: Steps, chance: Chance | None) -> Played:
        played = self.extend(Played(state, ()), steps)
        return self.resolve_chance(self._draw_blind(played, steps[0], chance), chance)

    def secret_of(self, state: bytes, steps: Steps) -> int | None:
        """A draw that no slot waits for is that of the blind reserve just made."""
        if steps[0] >> 12 != core.DRAW or core.WAITING in (table := self.table(state)).market:
            return None
        return (table.turn - 1) % len(table.seats) + 1

    def outcomes(self, state: bytes, steps: Steps) -> list[ChanceOutcome]:
        if not self.secret_of(state, steps):
            return super().outcomes(state, steps)
        cards = self.rules.unseen(state, CARDS[steps[0] & 127].level)
        named = (self._name_blind_card(Played(state, ()), card) for card in cards)
        return [ChanceOutcome(played.events[0].steps, 1, played.state) for played in named]

    def _left_a_gap(self, state: bytes, steps: Steps) -> bool:
        """Whether the move took a face-up card whose deck was already known to be empty."""
        slot = steps[0] >> 7 & 31
        took = steps[0] >> 12 in (core.BUY, core.RESERVE) and slot < 12
        return took and self.table(state).market[slot] == core.EMPTY

    def show_bought_card(self, state: bytes, move: str) -> bytes:
        """The state with the mover's unknown card named, if the typed move buys one."""
        if not move.startswith("buy") or self.rules.to_act(state) < 0:
            return state
        table = self.table(state)
        if max(table.mover.reserved, default=0) < UNKNOWN_CARD:
            return state
        card = referee.named_card(table, referee.clauses_of(move)["buy"], "buy")
        return self.pack(table.showing(card))

    def unseen_moves(self, state: bytes) -> list[Event]:
        if self.rules.to_act(state) < 0:
            return []
        table, found = self.table(state), []
        levels = {held - UNKNOWN_CARD for held in table.mover.reserved if held >= UNKNOWN_CARD}
        for card in (card for level in sorted(levels) for card in table.unseen(level)):
            shown, buy = self.pack(table.showing(card)), Request(Turn("buy", card=card))
            found += [Event(self, shown, steps) for steps, _ in referee.matching(self, shown, buy)]
        return found

    def draw_secrets(self, state: bytes, first_step: int, chance: Chance) -> bytes:
        return self._draw_blind(Played(state, ()), first_step, chance).state

    def _draw_blind(self, played: Played, step: int, chance: Chance | None) -> Played:
        if chance is None or step >> 12 != core.RESERVE_BLIND:
            return played
        cards = self.rules.unseen(played.state, step & 127)
        return self._name_blind_card(played, _top(chance, step & 127, cards))

    def _name_blind_card(self, played: Played, card: int) -> Played:
        table = self.table(played.state)
        seat = (table.turn - 1) % len(table.seats)
        return self.extend(
            played, (core.DRAW << 12 | card,), self.pack(table.revealed(seat, -1, card))
        )

    def _refill(self, played: Played, text: str) -> Played:
        """Unlike a step of the core, this works after the end and for a deck that ran out."""
        table, card = self.table(played.state), referee.read_draw(self, played.state, text)
        return self.extend(played, (core.DRAW << 12 | card,), self.pack(table.filled(card)))

    def lines(self, state: bytes) -> list[Line]:
        return terminal.lines(self.board(state))

    def parts(self, state: bytes, steps: Steps) -> Parts:
        return parts_of(self.variant, self.table(state), steps)

    def board(self, state: bytes) -> Board:
        over = self.rules.to_act(state) == NO_ACTOR
        shares = self.rules.standing(state) if over else []
        winners = [seat for seat, share in enumerate(shares, 1) if share]
        return board_of(self.variant, self.table(state), winners or None, self.last_round(state))

    @classmethod
    def catalogue(cls) -> dict[str, Any]:
        return catalogue()

    def rulebook(self, state: bytes) -> Rulebook:
        return rulebook(self.title, self.variant)

    def scores(self, state: bytes) -> Sequence[int]:
        return [seat.points for seat in self.table(state).seats]

    def noble_won(self, state: bytes, steps: Steps) -> tuple[str, int] | None:
        noble = self.parts(state, steps).noble
        return (noble.name, noble.points) if noble else None

    def tie_breaks(self, state: bytes) -> Mapping[str, Sequence[int]]:
        return {"the fewest cards": [seat.bonuses.total for seat in self.board(state).players]}

    def last_round(self, state: bytes) -> bool:
        over = self.rules.to_act(state) == NO_ACTOR
        return not over and max(self.scores(state)) >= self.variant.target

    def notes(self, state: bytes) -> list[str]:
        notes, table = self._card_notes(state, plain=False), self.table(state)
        unknown = max(table.mover.reserved, default=0) >= UNKNOWN_CARD
        if unknown and self.rules.to_act(state) != NO_ACTOR:
            notes.append(
                f"p{table.turn + 1} holds an unknown card. Buying it is not among the moves "
                "listed, and analysis averages over what it may be."
            )
        return notes

    def plain_notes(self, state: bytes) -> list[str]:
        return self._card_notes(state, plain=True)

    def _card_notes(self, state: bytes, plain: bool) -> list[str]:
        if self.rules.to_act(state) == NO_ACTOR:
            return []
        table, notes = self.table(state), []
        lister = "the table as entered" if plain else "`gone`"
        listed = sum(one(CARDS[card].bonus) for card in table.gone)
        owned = sum(seat.bonuses for seat in table.seats)
        surplus = counts(lacking(listed, owned))
        if any(surplus):
            colour = COLOURS[surplus.index(max(surplus))]
            more = f"more {colour} cards than the players own"
            notes.append(f"{lister.capitalize()} lists {more}; check both.")
        # Not refused: while `gone` is incomplete, random draws can deal a bought card again.
        if (most := max(counts(owned))) > CARDS_OF_A_COLOUR:
            colour = COLOURS[counts(owned).index(most)]
            notes.append(f"The players own {most} {colour} cards, more than the box holds.")
        if table.unlisted > 0:
            unlisted = plural(table.unlisted, "bought card")
            notes.append(f"Deck odds are approximate: {lister} leaves out {unlisted}.")
        return notes + point_notes(self.variant, table, plain)

    def rotation(self) -> ColourRotation:
        # It maps the nobles and level 3 onto themselves, and most other cards onto their like.
        gems = (1, 2, 3, 4, 0)
        tokens = (*gems, 5)
        sets = [(colours << 1 | colours >> 4) & 31 for colours in range(32)]
        by_gem = ("card", "bonuses", "wealth", "demand", "wanted")
        return {block: {1: gems} for block in by_gem} | {
            "tokens": {1: tokens},
            "bank": {1: tokens},
            "noble": {1: sets},
            "take": {0: sets + [32 + colour for colour in gems]},
            "reserve": {0: gems},
            "buy": {0: gems},
            "give": {0: tokens},
        }

    def untrained(self, state: bytes) -> str | None:
        target = self.variant.target
        return None if target == TARGET else f"the target is {target} points, not {TARGET}"

    def self_play_rules(self) -> Rules:
        return self.of(self.variant._replace(nobles=NOBLES)).rules


def _top(chance: Chance, level: int, cards: Sequence[int]) -> int:
    return chance.top(f"L{level + 1}", cards)


def _refuse_components(components: Path | None) -> None:
    if components is not None:
        raise InputError("components", "Splendor has one set of cards, so it takes no custom set")
