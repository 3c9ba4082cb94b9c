"""Whether the players' points could have come from their cards and nobles."""

from functools import lru_cache

from solver._games.splendor.cards import CARDS, NOBLE_POINTS, NOBLES
from solver._games.splendor.gems import GOLD, counts, lacking, total
from solver._games.splendor.table import Seat, Table, Variant
from solver._text import plural

_BOX = [tuple(card.points for card in CARDS if card.bonus == colour) for colour in range(GOLD)]


def point_notes(variant: Variant, table: Table, plain: bool) -> list[str]:
    """`plain` notes name no field of the notation."""
    shown = {variant.nobles[place] for place in table.nobles}
    won = max(len(variant.nobles), variant.seats + 1) - len(shown)
    pools, notes = [_pool(table, colour) for colour in range(GOLD)], []
    for number, seat in enumerate(table.seats, 1):
        met = sum(not lacking(noble, seat.bonuses) for noble in {*NOBLES, *variant.nobles} - shown)
        if not _is_explained(seat, pools, min(met, won)):
            cards = plural(total(seat.bonuses), "card") if seat.bonuses else "no cards"
            who = f"Player {number}" if plain else f"p{number}"
            check = "" if plain else f"; check `{who}`"
            notes.append(
                f"{who} has {plural(seat.points, 'point')} with {cards}, which the cards "
                f"and nobles cannot explain{check}."
            )
    if notes or pools != [_listed(table, colour) for colour in range(GOLD)]:
        return notes
    scored, listed = sum(seat.points for seat in table.seats), sum(map(sum, pools))
    if scored - listed not in range(0, NOBLE_POINTS * won + 1, NOBLE_POINTS):
        bought = "bought" if plain else "in `gone`"
        notes.append(
            f"The players have {plural(scored, 'point')} in all, and the cards {bought} give "
            f"{listed}; nobles cannot explain the difference."
        )
    return notes


def _listed(table: Table, colour: int) -> tuple[int, ...]:
    return tuple(CARDS[card].points for card in table.gone if CARDS[card].bonus == colour)


def _pool(table: Table, colour: int) -> tuple[int, ...]:
    """The points of each card of a colour that a player might own."""
    listed, owned = _listed(table, colour), (counts(seat.bonuses)[colour] for seat in table.seats)
    return listed if len(listed) == sum(owned) else _BOX[colour]


def _is_explained(seat: Seat, pools: list[tuple[int, ...]], nobles: int) -> bool:
    totals = {NOBLE_POINTS * count for count in range(nobles + 1)}
    for pool, count in zip(pools, counts(seat.bonuses), strict=False):
        totals = {so_far + more for so_far in totals for more in _sums(pool)[min(count, len(pool))]}
    return seat.points in totals


@lru_cache(maxsize=256)
def _sums(pool: tuple[int, ...]) -> list[set[int]]:
    """For each number of cards from the pool, what they can be worth."""
    sums: list[set[int]] = [{0}, *(set() for _ in pool)]
    for points in pool:
        for count in range(len(pool), 0, -1):
            sums[count] |= {so_far + points for so_far in sums[count - 1]}
    return sums
