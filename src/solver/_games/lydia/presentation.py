"""Lions of Lydia for people: moves in words, the diagram of the board, and the rulebook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import wrap
from typing import Any

from solver._core.games.lydia.rules import BAG_LIMIT
from solver._core.rules import ROUNDS
from solver._games.board import as_json
from solver._games.lydia.board import MERCHANTS, Board, Card, Player, Stage, mover_of
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import (
    LETTERS,
    goods_words,
    merchant_words,
    place_words,
    spell_card,
    spell_goods,
)
from solver._games.presentation import (
    Line,
    Option,
    Presentation,
    Rulebook,
    Section,
    Tint,
    in_force,
    section,
)
from solver._text import listing, plural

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

OPTIONS = (
    Option(
        "croesus",
        "King Croesus",
        "The king's gate offers one more resource, and whoever goes there moves him on.",
    ),
    Option(
        "courtyards",
        "Courtyards",
        "You keep a spare merchant, and may swap it for the one that you draw.",
    ),
    Option(
        "guild",
        "Craftsmen's Guild",
        "Craftsmen join the merchants. At a gate, one acts as any merchant that is there.",
    ),
    Option(
        "pairs-first",
        "Pairs first",
        "A pair reaches the fountain before you take a merchant, so you can take one of them.",
    ),
)

WIDTH = 80
_COLUMN_WIDTH = 39  # the market has two cards to a row, after the side's number
# The tint of each merchant, each good and each kind of card.
_TINTS: dict[str, Tint] = {
    "red": "red", "blue": "blue", "green": "green", "yellow": "yellow",
    "lydian": "cyan", "craftsman": "white", "coin": "cyan",
    "start": "white", "silver": "white", "gold": "yellow", "purple": "purple",
}  # fmt: skip


class LydiaPresentation(Presentation[Lydia, Board, Parts]):
    summary = SUMMARY
    options = OPTIONS

    def describe(self, board: Board, move: Parts) -> str:
        if move.card:
            words = self._describe_card_move(board, move, move.card)
        else:
            words = _describe_move_without_card(board, move)
        if move.bonuses:
            words += (
                ", earning a bonus" if move.bonuses == 1 else f", earning {move.bonuses} bonuses"
            )
        return f"{words}, which triggers the end" if move.triggers_end else words

    def _describe_card_move(self, board: Board, move: Parts, card: Card) -> str:
        price = "free" if board.phase == "bonus" else f"for {goods_words(move.payment)}"
        if move.action == "buy":
            freed = ", freeing a Lydian" * (card.kind == "gold")
            return f"buy {card.name} ({card.words}) {price}{freed}"
        developed = self.game.box.card(card.name, developed=True)
        return f"develop {card.name} (to {developed.words}) {price}"

    def diagram(self, board: Board, move: Parts | None = None) -> list[Line]:
        title: list[Line] = [[(f"Lions of Lydia, round {board.round}.", "bold")]]
        if board.trigger and not board.winners:
            title.append([("Last turns.", "bold")])
        title.append([("Game over." if board.winners else f"{board.task}.", "")])
        lines = [*_fill_lines(title, 1), *_fill_lines(_place_cells(board, move), 3)]
        for number, side in enumerate(board.market, 1):
            cells = [_market_cell(card, move) for card in side]
            lines += _fill_lines(cells or [[("sold out", "dim")]], 0, f"{number} ")
        for player in board.players:
            lines += _fill_lines(_player_cells(board, player, move), 2)
            lines += _fill_lines([_owned_cell(card, move) for card in player.cards], 2, "     ")
        return lines

    def rulebook(self, board: Board) -> Rulebook:
        options = in_force(OPTIONS, board.rules)
        custom_set_id = self.game.component_set.field or None  # `set=` is empty for the stand-in
        return Rulebook(self.game.title, options, custom_set_id, _rulebook_sections(board))

    def notes(self, board: Board, *, plain: bool = False) -> list[str]:
        if board.stand_in:
            return ["The cards and the track are a stand-in set, not the published ones."]
        return []

    def score_parts(self, board: Board, seat: int) -> Mapping[str, int]:
        player = board.players[seat - 1]
        cards, influence = sum(player.card_points), board.track[player.influence].points
        return {"cards": cards, "influence": influence, "coins": player.points - cards - influence}

    def catalogue(self) -> dict[str, Any]:
        box, has_guild = self.game.box, "guild" in self.game.option_names
        return {
            "cards": list(map(as_json, box.cards)),
            "developed": list(map(as_json, box.developed_cards)),
            "merchants": [name for name in MERCHANTS if has_guild or name != "craftsman"],
            "bag": BAG_LIMIT,
            "rounds": ROUNDS,
        }

    def tie_breaks(self, board: Board) -> Mapping[str, Sequence[int]]:
        return {
            "the most influence": [player.influence for player in board.players],
            "the most resources and coins": [player.goods.total for player in board.players],
        }


def _describe_move_without_card(board: Board, move: Parts) -> str:
    merchant, place = merchant_words(move.merchant), place_words(move.place)
    match move.action:
        case "draw":
            return f"draw a {merchant}"
        case "keep":
            return f"keep the {merchant}"
        case "swap":
            return f"swap the {merchant_words(board.drawn)} for the courtyard's {merchant}"
        case "place" if move.place == "fountain":
            return f"place the {merchant} at the fountain"
        case "place":
            copy = f" as a {merchant_words(move.copies)}" if move.copies else ""
            return f"place the {merchant} at {place}{copy} for {goods_words(move.income)}"
        case "accept":  # the place is a gate's colour, which also names the resource
            return f"accept 1 {move.place} from the king"
        case "decline":
            return f"decline the king's 1 {move.place}"
        case "king":
            return f"move the king to {place}"
        case "influence":
            step = mover_of(board).influence + 1
            gifts = [goods_words(move.income)] if move.income else []
            gifts += ["a freed Lydian"] * board.track[step].lydian
            return f"advance to influence {step}" + (f", for {listing(gifts)}" if gifts else "")
        case "convert" if move.income.coin:
            return f"turn {goods_words(move.payment)} into {goods_words(move.income)}"
        case "convert":
            return "convert nothing"
        case "take":
            return f"take a {merchant} from {place}"
    return "leave the market"


# The diagram. A cell is a run of text, such as one card, that stays together when lines wrap.


def _width(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def _fill_lines(cells: Iterable[Line], gap: int, label: str = "") -> Iterator[Line]:
    """Wraps cells into lines of at most WIDTH, with `gap` spaces between neighbours.

    A `gap` of 0 aligns the cells in two columns instead. `label` begins the first line, and the
    other lines are indented to match.
    """
    line: Line = []
    margin = " " * len(label)
    for cell in cells:
        space = gap or max(len(label) + _COLUMN_WIDTH - _width(line), 1)
        if line and _width(line) + space + _width(cell) <= WIDTH:
            line += [(" " * space, ""), *cell]
            continue
        if line:
            yield line
        line = [(label, "bold"), *cell] if label else list(cell)
        if _width(line) > WIDTH:  # a custom card can be wordy
            tint: Tint = "marked" if cell[0][1] == "marked" else ""
            *rows, last = wrap("".join(text for text, _ in line), WIDTH, subsequent_indent=margin)
            yield from ([(row, tint)] for row in rows)
            line = [(last, tint)]
        label = margin
    yield line


def _merchant_letters(merchants: Iterable[str]) -> Line:
    return [(LETTERS[merchant], _TINTS[merchant]) for merchant in merchants] or [("-", "dim")]


def _label(text: str, marked: bool) -> tuple[str, Tint]:
    return text, "marked" if marked else "dim"


def _card_tint(card: Card, move: Parts | None) -> Tint:
    return "marked" if move and move.card == card else _TINTS[card.kind]


def _place_cells(board: Board, move: Parts | None) -> Iterator[Line]:
    touched = move and ("fountain" if move.action == "stop" else move.place)
    for gate in board.gates:
        heading: Line = [("Gates: ", "dim")] if gate is board.gates[0] else []
        heading.append(_label(f"{gate.colour} ", touched == gate.colour))
        yield [*heading, *_merchant_letters(gate.merchants), (" +king" * gate.king, "bold")]
    yield [_label("Fountain: ", touched == "fountain"), *_merchant_letters(board.fountain)]


def _market_cell(card: Card, move: Parts | None) -> Line:
    lydian = " +L" * (card.kind == "gold")
    details = f" {spell_goods(card.cost):<6} {card.shorthand}{lydian}"
    return [(f"{card.name:<8}", _card_tint(card, move)), (details, "")]


def _owned_cell(card: Card, move: Parts | None) -> Line:
    """A player's card and its effect, without its printed points, which are in the score."""
    effect = (
        card.shorthand.removeprefix(f"{card.points}pt").strip() if card.points else card.shorthand
    )
    return [(spell_card(card), _card_tint(card, move)), (f" ({effect})" if effect else "", "dim")]


def _player_cells(board: Board, player: Player, move: Parts | None) -> Iterator[Line]:
    is_mover = player.seat == board.mover and not board.winners
    action = move.action if move and is_mover else None
    yield [(f"{'>' if is_mover else ' '} p{player.seat} {plural(player.points, 'pt')}", "bold")]
    yield [
        (f"{' ' * (index > 0)}{count}{LETTERS[good]}", _TINTS[good])
        for index, (good, count) in enumerate(player.goods.items())
    ]
    label = _label("bag/yard " if player.courtyard else "bag ", action in ("draw", "keep", "swap"))
    bag = [label, *_merchant_letters(player.bag)]
    yield [*bag, ("/", "dim"), *_merchant_letters([player.courtyard])] if player.courtyard else bag
    yield [_label("influence ", action == "influence"), (str(player.influence), "")]
    limit = board.track[player.influence].limit
    yield [("cards ", "dim"), (str(len(player.cards)) + (f"/{limit}" if limit else ""), "")]
    yield [("dev ", "dim"), (f"{player.developed}/{board.target}", "")]
    if board.trigger == player.seat:  # this player triggered the end, so their coins score
        yield [("fountain bonus", "good")]


# The rulebook.


def _rulebook_sections(board: Board) -> tuple[Section, ...]:
    rules, limit = board.rules, board.resource_limit
    pairs = "Two like merchants at a gate both go to the fountain."
    take = "Take a merchant from the fountain into your bag. If it is empty, take one from a gate."
    return (
        section(
            "The aim",
            "Send merchants to the city's gates for resources, and spend those on cards. When "
            f"someone has developed {board.target} cards the game ends, and the most points win.",
        ),
        section(
            "On your turn",
            "Draw one of the four merchants in your bag.",
            "You may swap it for the one in your courtyard." * ("courtyards" in rules),
            "Place it at a gate to earn, or at the fountain to shop.",
            *((pairs, take) if "pairs-first" in rules else (take, f"Last of all: {pairs.lower()}")),
        ),
        section(
            "At a gate",
            "Gain one resource of the gate's colour, and one in the colour of each merchant there, "
            "yours included. The golden Lydian merchants give none.",
            "Each of your cards that shows the merchant you placed and this gate pays as well.",
            (
                "A craftsman needs a gate where someone stands. It copies a merchant there, earns "
                "as that merchant would, and leaves with it as a pair."
            )
            * ("guild" in rules),
            (
                "If the king is there, you may take one more resource of the gate's colour. "
                "Either way, move him to another gate."
            )
            * ("croesus" in rules),
            f"Each resource that rises to {limit} earns a bonus: move up the influence track, or "
            "develop one of your cards free.",
            "If a Lydian is there, you may turn resources of the gate's colour into coins, "
            "one for one.",
            f"You can hold {limit} of each resource and {board.coin_limit} coins. More is lost.",
        ),
        section(
            "At the fountain",
            "Buy any number of cards, all from one side of the market, up to the limit that your "
            "influence sets. Your start card counts towards it. The market is never refilled.",
            "Develop your cards by paying their cost again. That doubles what they pay and score.",
            "A coin stands for any resource, but nothing stands for a coin.",
            "Buying a gold card frees the Lydian on it, who goes to the fountain.",
        ),
        section(
            "Purple cards",
            "A purple card scores for what you have at the end, and says what it counts. The "
            "scores on the board already include what each would bring now.",
            "A card's colour is the mark in its corner. A card that scores per red silver or gold "
            "card counts your silver and gold cards with the red mark. It counts no purple card, "
            "not even itself or another with that mark. Your start card is a silver card.",
            "Purple cards are counted only by a card that scores per purple card or per developed "
            "card. Such a card may count itself.",
        ),
        section(
            "The influence track", *map(_describe_track_step, range(len(board.track)), board.track)
        ),
        section(
            "The end",
            f"The first player with {board.target} developed cards finishes the turn, and each "
            "rival has one more.",
            "You score your cards and your step of the influence track. The player who ended the "
            "game also scores a point for each coin.",
            "A tie goes to the most influence, then to the most resources and coins, and after "
            f"that the win is shared. A game that lasts {ROUNDS} rounds is scored without coins.",
        ),
        section(
            "About these rules",
            "They come from a published summary and from reviews, with our own rulings where "
            "those are silent, so the printed rules may differ.",
            "The cards and the track are a stand-in, not the published ones." * board.stand_in,
        ),
    )


def _describe_track_step(number: int, stage: Stage) -> str:
    facts = [f"own up to {plural(stage.limit, 'card')}" if stage.limit else "no limit on cards"]
    gifts = [plural(stage.coins, "coin")] * bool(stage.coins)
    if gifts := gifts + ["a Lydian for the fountain"] * stage.lydian:
        facts.append(f"{listing(gifts)} on arrival")
    if stage.points:
        facts.append(f"{plural(stage.points, 'point')} if you end there")
    return f"{f'Step {number}' if number else 'At the start'}: {'; '.join(facts)}."
