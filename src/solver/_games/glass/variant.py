"""One way to play: the seat count, the options and the component set."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from solver._core.games.glass.rules import GlassRules
from solver._errors import InputError, NotationError
from solver._games.components import ComponentSet
from solver._games.glass.components import GlassComponents
from solver._games.glass.sorts import Counts, lacking
from solver._games.glass.table import Seat, Table
from solver._text import quote, suggestion

SOLO_FAME = {"easy": 3, "normal": 4, "hard": 5}
_OPTIONS = ("spend", *SOLO_FAME)


@dataclass(frozen=True)
class Variant:
    set: ComponentSet[GlassComponents]
    target: int  # the Fame that wins
    spend: bool
    options: str  # as `rules=` prints
    rules: GlassRules

    @property
    def parts(self) -> GlassComponents:
        return self.set.contents

    @cached_property
    def general_rules(self) -> GlassRules:
        return _compile(self.parts, self.rules.seats, self.target, self.spend, general=True)

    def table(self, state: bytes) -> Table:
        return Table.of(self.rules, state)

    def short(self, table: Table, seat: Seat, slot: int) -> Counts:
        """The materials that the seat lacks for a contract."""
        return lacking(self.parts.contracts.faces[table.contracts[slot]].cost, seat.materials)

    def unmet(self, table: Table, seat: Seat, slot: int) -> Counts:
        """The experience that the seat lacks for a noble."""
        return lacking(self.parts.nobles.faces[table.nobles[slot]].need, seat.experience)


@lru_cache(maxsize=64)
def variant_of(components: ComponentSet[GlassComponents], seats: int, options: str) -> Variant:
    chosen = _read_options(options, seats)
    levels = [SOLO_FAME[option] for option in chosen if option in SOLO_FAME]
    target = seats + 1 if seats > 1 else max(levels, default=SOLO_FAME["normal"])
    spend = "spend" in chosen
    printed = ",".join(option for option in chosen if option != "normal")
    rules = _compile(components.contents, seats, target, spend)
    return Variant(components, target, spend, printed, rules)


def _read_options(text: str, seats: int) -> list[str]:
    given = [word for word in text.split(",") if word not in ("", "-")]
    for word in given:
        if word not in _OPTIONS:
            raise NotationError(
                "rules",
                f"City of Glass has no option {quote(word)}; it has spend, and for solo "
                f"play easy, normal or hard (3, 4 or 5 Fame){suggestion(word, _OPTIONS)}",
            )
    levels = [level for level in SOLO_FAME if level in given]
    if levels and seats > 1:
        raise NotationError(
            "rules", f"{levels[0]} is for solo play; {seats} players race to {seats + 1} Fame"
        )
    if len(levels) > 1:
        raise NotationError("rules", f"choose one difficulty, not {' and '.join(levels)}")
    return [option for option in _OPTIONS if option in given]


def _compile(
    parts: GlassComponents, seats: int, target: int, spend: bool, general: bool = False
) -> GlassRules:
    contracts, nobles = parts.contracts, parts.nobles
    for deck, laid_out in ((nobles, seats + 1), (contracts, 3 * (seats + 1))):
        if sum(deck.copies) < laid_out:
            raise InputError(
                "players",
                f"a game for {seats} lays out {laid_out} {deck.noun}s, "
                f"and this set has {sum(deck.copies)}",
            )
    return GlassRules(
        len(parts.materials),
        len(parts.kinds),
        parts.die,
        list(zip(contracts.copies, contracts.designs, strict=True)),
        [(nobles.copies[design], fame, need) for design, (need, fame) in nobles.faces.items()],
        seats,
        target,
        spend,
        general,
    )
