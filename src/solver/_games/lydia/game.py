"""Lions of Lydia, as the rest of the engine sees it."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from random import Random
from typing import Self

from solver._core.games.lydia.rules import GATE_PILE, KING_PILE
from solver._core.rules import Rules
from solver._games.chance import Chance
from solver._games.components import ComponentSet
from solver._games.game import Game, Steps
from solver._games.lydia.board import Board, board_of
from solver._games.lydia.components import COMPONENT_FORMAT, Kind, LydiaComponents
from solver._games.lydia.moves import spell_step
from solver._games.lydia.notation import fields_of, parse_position
from solver._games.lydia.parts import Parts as MoveParts
from solver._games.lydia.parts import parts_of
from solver._games.lydia.random_set import random_set
from solver._games.lydia.referee import read_step, split_line
from solver._games.lydia.rulebook import OPTIONS, rulebook
from solver._games.lydia.table import Phase, Step, Variant, read_options, variant_of
from solver._games.lydia.terminal import draw_board
from solver._games.lydia.words import step_words
from solver._games.presentation import Line, Rulebook
from solver._games.training import ANY_SET, ColourRotation

SUMMARY = """\
Draw a merchant from your bag, place it, then take one from the fountain.
At a gate, gain its colour, each coloured merchant's there, and your cards' pay.
Each resource that reaches 6 earns a bonus, and a Lydian (L) there turns the
gate's colour into coins (c). Two like merchants leave a gate for the fountain.
At the fountain, buy from one side of the market, and pay a card's cost again to
develop (+) and double it. Coins replace resources. Influence lifts your card
limit. Developing 8 cards (7 or 6 with 3 or 4 players) makes your coins score,
and gives each rival one last turn. The most points win.

  place r, place fountain    gates are r, b, g and y
  influence, develop CARD    a bonus
  convert 3                  resources into coins
  buy CARD, develop CARD     at the fountain; pay 1r2c spends coins by choice
  stop                       leaves the market
  take g                     a merchant for your bag: r, b, g, y, L or C
  accept, decline, king b    rules=croesus: his resource, then his next gate
  keep, swap                 rules=courtyards: with your courtyard's merchant
  place r copy g             rules=guild: a craftsman (C) copies a merchant"""

# The core deals the gates again until none has its own colour. A seed picks such an order at once.
_GATE_ORDERS = [o for o in permutations(range(4)) if all(m != gate for gate, m in enumerate(o))]


class Lydia(Game):
    name = "lydia"
    title = "Lions of Lydia"
    seat_counts = range(2, 5)
    summary = SUMMARY
    offered = OPTIONS
    # Seventeen entries, so that they do not fall into step with the three seat counts.
    training_rules = (
        *("", "croesus", "", "courtyards", "pairs-first", "guild", "", "croesus,courtyards"),
        *("", "croesus,guild", "", "courtyards,guild", "pairs-first", "croesus,courtyards,guild"),
        *("", "croesus,courtyards,guild,pairs-first", ""),
    )

    def __init__(self, variant: Variant, component_set: ComponentSet[LydiaComponents]) -> None:
        self.variant, self._set = variant, component_set
        self.rules = variant.rules
        self.options = ",".join(variant.options)
        self.components = None if component_set.stand_in else component_set.path
        self.component_id = component_set.id

    @classmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        component_set = COMPONENT_FORMAT.open(components)
        variant = variant_of(component_set.contents, players, read_options(options))
        gates = list(_GATE_ORDERS[chance.roll("gates", [1] * len(_GATE_ORDERS))])

        def choose(pile: int, left: Sequence[int]) -> int:
            if pile == KING_PILE:
                return chance.roll("king", [1] * len(left))
            return gates.pop() if pile == GATE_PILE else chance.top(Kind(pile).word, left)

        return cls(variant, component_set), variant.rules.opening_by(choose)

    @classmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Self, bytes]:
        component_set = COMPONENT_FORMAT.open_for(fields.get("set"), components)
        variant, state = parse_position(fields, component_set.contents)
        return cls(variant, component_set), state

    def fields(self, state: bytes) -> Mapping[str, object]:
        return fields_of(self.variant, self.variant.unpack(state), self._set.field)

    def spell(self, state: bytes, steps: Steps) -> str:
        return spell_step(self.variant, self.variant.unpack(state), Step.of(steps[0]))

    def describe(self, state: bytes, steps: Steps) -> str:
        return step_words(self.variant, state, Step.of(steps[0]))

    def split(self, line: str) -> list[str]:
        return split_line(line)

    def read(self, state: bytes, text: str) -> Steps:
        return (read_step(self.variant, state, text).number,)

    def draw(self, state: bytes, chance: Chance) -> int:
        steps, weights = zip(*self.rules.chances(state), strict=True)
        step: int = steps[chance.roll(f"bag {self.rules.to_decide(state) + 1}", weights)]
        return step

    def lines(self, state: bytes) -> list[Line]:
        return draw_board(self.variant, state)

    def parts(self, state: bytes, steps: Steps) -> MoveParts:
        return parts_of(self.variant, self.variant.unpack(state), Step.of(steps[0]))

    def board(self, state: bytes) -> Board:
        return board_of(self.variant, state, self._set.stand_in)

    def rulebook(self, state: bytes) -> Rulebook:
        return rulebook(self.title, self.board(state), self._set.field or None)

    def scores(self, state: bytes) -> Sequence[int]:
        return self.variant.rules.scores(state)

    def score_parts(self, state: bytes, seat: int) -> Mapping[str, int]:
        board = self.board(state)
        player = board.players[seat]
        cards, influence = sum(player.card_points), board.track[player.influence].points
        return {"cards": cards, "influence": influence, "coins": player.points - cards - influence}

    def tie_breaks(self, state: bytes) -> Mapping[str, Sequence[int]]:
        players = self.board(state).players
        return {
            "the most influence": [player.influence for player in players],
            "the most resources and coins": [player.goods.total for player in players],
        }

    def last_round(self, state: bytes) -> bool:
        table = self.variant.unpack(state)
        return bool(table.trigger) and table.phase is not Phase.OVER

    def general_rules(self) -> Rules:
        return self.variant.general_rules

    @classmethod
    def with_random_set(cls, players: int, options: str, rng: Random) -> Self:
        invented = COMPONENT_FORMAT.invented(lambda: random_set(rng))
        return cls(variant_of(invented.contents, players, read_options(options)), invented)

    def rotation(self) -> ColourRotation:
        # The stand-in treats the colours alike, and any set with its colours turned is a set too.
        if not (self._set.stand_in or self.component_id == ANY_SET):
            return {}
        colours = (1, 2, 3, 0)
        merchants, places = (*colours, 4, 5), (*colours, 4)
        return {
            **{block: {0: colours} for block in ("king", "offer", "at gate", "holding")},
            **{block: {2: colours} for block in ("market", "cards", "card")},
            **{block: {0: merchants} for block in ("drawn", "fountain", "taken")},
            **{block: {1: merchants} for block in ("bag", "courtyard")},
            "resources": {1: colours},
            "gates": {0: colours, 1: merchants},
            "placed": {1: merchants, 2: places},
        }

    def notes(self, state: bytes) -> list[str]:
        if not self._set.stand_in:
            return []
        return ["The cards and the track are a stand-in set, not the published ones."]
