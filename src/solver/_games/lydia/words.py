"""Moves, cards and the state of a turn in plain words."""

from solver._core.rules import ROUNDS
from solver._games.lydia.components import Card, Kind
from solver._games.lydia.pieces import (
    COIN,
    COLOURS,
    CRAFTSMAN,
    FOUNTAIN,
    GATES,
    GOODS,
    MERCHANTS,
    goods_words,
    merchant_words,
    one,
    place_words,
)
from solver._games.lydia.table import Phase, Step, Table, Variant, Verb
from solver._text import listing, plural


def step_words(variant: Variant, state: bytes, step: Step) -> str:
    table = variant.unpack(state)
    after = variant.unpack(variant.rules.after(state, (step.number,)))
    words = _action_words(variant, table, after, step)
    return f"{words}, which triggers the end" if after.trigger != table.trigger else words


def _action_words(variant: Variant, table: Table, after: Table, step: Step) -> str:
    verb, subject, detail = step
    held = merchant_words(table.drawn)
    gained = after.seats[table.turn].goods - table.mover.goods
    bonuses = after.bonuses - table.bonuses
    earning = f", earning {'a bonus' if bonuses == 1 else f'{bonuses} bonuses'}" * (bonuses > 0)
    match verb:
        case Verb.DRAW:
            return f"draw a {merchant_words(subject)}"
        case Verb.KEEP:
            return f"keep the {held}"
        case Verb.SWAP:
            return f"swap the {held} for the courtyard's {merchant_words(after.drawn)}"
        case Verb.PLACE if subject == FOUNTAIN:
            return f"place the {held} at the fountain"
        case Verb.PLACE:
            copy = f" as a {merchant_words(detail)}" * (table.drawn == CRAFTSMAN)
            income = f"for {goods_words(gained)}{earning}"
            return f"place the {held} at {place_words(subject)}{copy} {income}"
        case Verb.ACCEPT:
            return f"accept 1 {COLOURS[table.gate]} from the king{earning}"
        case Verb.DECLINE:
            return f"decline the king's 1 {COLOURS[table.gate]}"
        case Verb.KING:
            return f"move the king to {place_words(subject)}"
        case Verb.INFLUENCE:
            stage = variant.parts.track[after.seats[table.turn].influence]
            gifts = [goods_words(gained)] * bool(gained) + ["a freed Lydian"] * stage.lydian
            reward = f", for {listing(gifts)}" if gifts else ""
            return f"advance to influence {table.mover.influence + 1}{reward}"
        case Verb.CONVERT if subject:
            return f"turn {subject} {COLOURS[table.gate]} into {goods_words(subject * one(COIN))}"
        case Verb.CONVERT:
            return "convert nothing"
        case Verb.STOP:
            return "leave the market"
        case Verb.TAKE:
            return f"take a {merchant_words(detail)} from {place_words(subject)}"
    card = variant.parts.cards[subject]
    price = "free" if verb is Verb.DEVELOP_FREE else f"for {goods_words(card.payments[detail])}"
    if verb is Verb.BUY:
        freed = ", freeing a Lydian" * (card.kind is Kind.GOLD)
        return f"buy {card.name} ({card_words(card, 1)}) {price}{freed}"
    return f"develop {card.name} (to {card_words(card, 2)}) {price}"


def card_words(card: Card, times: int) -> str:
    """What the card gives: `times` is 1 for its basic side and 2 for its developed side."""
    parts = [plural(times * card.points, "point")] if card.points else []
    if card.pays:
        who = listing((MERCHANTS.names[merchant] for merchant in card.merchants), "or")
        where = listing((COLOURS[gate] for gate in card.gates), "or")
        gate = "any gate" if len(card.gates) == len(COLOURS) else f"the {where} gate"
        parts.append(f"a {who} merchant at {gate} pays {goods_words(times * card.pays)}")
    if card.counts:
        names = (MERCHANTS if card.counts == "bag" else GOODS).names
        of = listing((names[index] for index in card.of), "or")
        thing = {
            "cards": f"{of or 'silver or gold'} card",
            "bag": f"{of} merchant",
            "goods": of if card.of == (COIN,) else f"{of} resource",
            "influence": "influence step",
        }.get(card.counts, f"{of} {card.counts} card".lstrip())
        each = thing if card.every == 1 else plural(card.every, thing)
        where = " in the bag" * (card.counts == "bag")
        parts.append(f"{plural(times * card.value, 'point')} per {each}{where}")
    return "; ".join(parts) or "nothing"


def card_shorthand(card: Card, times: int) -> str:
    """The same in a few letters, for the terminal board."""
    parts = [f"{times * card.points}pt"] if card.points else []
    if card.pays:
        who = "".join(MERCHANTS.letters[merchant] for merchant in card.merchants)
        where = "".join(GATES.letters[gate] for gate in card.gates).replace(GATES.letters, "any")
        parts.append(f"{who} at {where}: {GOODS.counted(times * card.pays)}")
    if card.counts:
        letters = (MERCHANTS if card.counts == "bag" else GOODS).letters
        thing = {"cards": "card", "bag": "in bag", "goods": "held"}.get(card.counts, card.counts)
        every = str(card.every) if card.every > 1 else ""
        words = [every, "".join(letters[index] for index in card.of), thing]
        parts.append(f"{times * card.value}pt per {' '.join(filter(None, words))}")
    return " ".join(parts)


def task_words(table: Table) -> str:
    """What the game is waiting for."""
    if table.phase is Phase.OVER:
        return "the game is over" if table.trigger else f"the game is over after {ROUNDS} rounds"
    held, colour = merchant_words(table.drawn), COLOURS[table.gate]
    bonuses = "a bonus" if table.bonuses == 1 else f"{table.bonuses} bonuses"
    source = "the fountain" if table.places[FOUNTAIN] else "a gate"
    task = {
        Phase.DRAW: "draw a merchant",
        Phase.SWAP: f"keep the {held} or swap it",
        Phase.PLACE: f"place a {held}",
        Phase.TRIBUTE: f"accept or decline the king's 1 {colour}",
        Phase.KING: "move the king",
        Phase.BONUS: f"choose {bonuses}",
        Phase.CONVERT: f"choose how much {colour} becomes coins",
        Phase.SHOP: f"buy{f' from side {table.side}' * bool(table.side)}, develop or stop",
        Phase.TAKE: f"take a merchant from {source}",
    }[table.phase]
    return f"p{table.turn + 1} is to {task}"
