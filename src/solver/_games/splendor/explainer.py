"""Facts about a position that a player can check by counting gems."""

from collections.abc import Iterator
from typing import NamedTuple

from solver._core.games import splendor as core
from solver._games.contract import Played, Steps
from solver._games.explainer import Explainer
from solver._games.splendor.cards import CARDS, NOBLE_POINTS, card_words
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import GOLD, Gems, counted, counts, lacking, one, total
from solver._games.splendor.table import UNKNOWN_CARD, Table, Variant
from solver.text import plural


class Prospect(NamedTuple):
    """A card that a seat might buy. The better prospect compares greater."""

    points: int  # with the noble
    price: int  # as printed
    card: int
    noble: Gems
    short: int

    def __str__(self) -> str:
        return card_words(self.card) + (f" with noble {counted(self.noble)}" if self.noble else "")


class SplendorExplainer(Explainer):
    game: Splendor

    def threat(self, state: bytes, seat: int) -> str:
        variant, table = self.game.variant, self.game.table(state)
        player, prospects = table.seats[seat], _prospects(variant, table, seat)
        best = next((p for p in prospects if not p.short), None)
        near = next((p for p in prospects if p.points and 0 < p.short <= 2), None)
        if best and player.points + best.points >= variant.target:
            words = f"can reach {player.points + best.points} points by buying {best}"
        elif near and not (best and best.points):
            words = f"is {plural(near.short, 'token')} short of {near}"
        else:
            words = f"can buy {best}" if best else "can buy nothing in sight"
        unseen = sum(held >= UNKNOWN_CARD for held in player.reserved)
        return f"{words}, and holds {plural(unseen, 'unseen card')}" if unseen else words

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, before = self.game, self.game.table(state)
        ours, theirs = (game.table(game.rules.after(state, move)) for move in (better, played))
        weighed = [
            *_won(game.variant, before, ours, theirs),
            *_denied(game.variant, before.turn, ours, theirs),
            *_afforded(game.variant, before.turn, ours, theirs),
            *_kept(before.turn, ours, theirs),
        ]
        return [fact for _, fact in sorted(weighed, key=lambda pair: -pair[0])]

    def recall(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        first = played.events[0].steps[0] if played else 0
        bought = first & 127 if first >> 12 == core.BUY else None
        table = self.game.table(before)
        table = table if bought is None else table.showing(bought)
        for seat, then in enumerate(self.game.table(later).seats):
            hand = table.seats[seat].reserved
            kept = [
                place
                for place, held in enumerate(hand)
                if held >= UNKNOWN_CARD or held % core.HIDDEN != bought
            ]
            for place, held in zip(kept, then.reserved, strict=False):
                card = held % core.HIDDEN
                named = core.HIDDEN <= held < UNKNOWN_CARD and not table.place_of(card)
                if named and hand[place] == UNKNOWN_CARD + CARDS[card].level:
                    table = table.revealed(seat, place, card)
        return self.game.rules.pack(table)


def _prospects(variant: Variant, table: Table, seat: int) -> list[Prospect]:
    player, found = table.seats[seat], []
    for card in (*table.face_up, *player.known):
        bonuses = player.bonuses + one(CARDS[card].bonus)
        nobles = (variant.nobles[place] for place in table.nobles)
        noble = next((noble for noble in nobles if not lacking(noble, bonuses)), 0)
        points = CARDS[card].points + NOBLE_POINTS * bool(noble)
        found.append(Prospect(points, total(CARDS[card].cost), card, noble, player.short(card)))
    return sorted(found, reverse=True)


def _won(
    variant: Variant, before: Table, ours: Table, theirs: Table
) -> Iterator[tuple[float, str]]:
    mine, other = ours.seats[before.turn], theirs.seats[before.turn]
    nobles = [variant.nobles[place] for place in theirs.nobles if place not in ours.nobles]
    gain = mine.points - other.points
    if gain > 0:
        noble = f", with noble {counted(nobles[0])}" if nobles else ""
        yield gain + 1, f"it scores {plural(gain, 'more point')} at once{noble}"
    for noble_cost in (variant.nobles[place] for place in ours.nobles):
        need, behind = (total(lacking(noble_cost, seat.bonuses)) for seat in (mine, other))
        if need < min(behind, 4):
            yield (
                2 / (need + 1),
                f"it leaves {plural(need, 'card')} to go for noble {counted(noble_cost)}",
            )
    if total(mine.bonuses) > total(other.bonuses) and gain <= 0:
        yield 0.7, "it adds a lasting bonus now"


def _denied(variant: Variant, seat: int, ours: Table, theirs: Table) -> Iterator[tuple[float, str]]:
    for rival in set(range(len(ours.seats))) - {seat}:
        left = {prospect.card for prospect in _prospects(variant, ours, rival)}
        for prospect in _prospects(variant, theirs, rival):
            if prospect.card in left or prospect.short > 2:
                continue
            reach = f"was {prospect.short} short of" if prospect.short else "could buy"
            weight = (prospect.points + 0.6) / (prospect.short + 1)
            yield weight, f"it takes away {prospect}, which p{rival + 1} {reach}"


def _afforded(
    variant: Variant, seat: int, ours: Table, theirs: Table
) -> Iterator[tuple[float, str]]:
    """Only the best card that comes nearer, since the rest would say the same."""
    shorts = {prospect.card: prospect.short for prospect in _prospects(variant, theirs, seat)}
    nearer = []
    for prospect in _prospects(variant, ours, seat):
        otherwise = shorts.get(prospect.card, 0)
        if prospect.short < otherwise:
            if prospect.short:
                fact = f"it leaves {prospect} {prospect.short} short, not {otherwise}"
            else:
                fact = f"it affords {prospect} next turn, instead of being {otherwise} short"
            nearer.append(((prospect.points + 0.8) / (prospect.short + 1) ** 1.5, fact))
    yield from sorted(nearer, reverse=True)[:1]


def _kept(seat: int, ours: Table, theirs: Table) -> Iterator[tuple[float, str]]:
    mine, other = ours.seats[seat], theirs.seats[seat]
    if (gold := counts(mine.tokens)[GOLD] - counts(other.tokens)[GOLD]) > 0:
        yield 0.3, f"it ends with {gold} more gold"
    if (tokens := total(mine.tokens) - total(other.tokens)) > 0:
        yield 0.2, f"it ends with {plural(tokens, 'more token')}"
    if len(mine.reserved) < len(other.reserved):
        yield 0.25, "it keeps a place in hand free for a reserve"
