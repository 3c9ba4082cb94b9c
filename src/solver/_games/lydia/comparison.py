"""Two turns of Lions of Lydia side by side, and the words that advice has for moves and cards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from solver._games.explainer import MAX_WORDS, Cause, CauseKind, Choice, Spot
from solver._games.game import Steps
from solver._games.lydia.board import COLOURS, Board, Card
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import goods_words, merchant_words, place_words
from solver._games.lydia.turns import Turn, cheapest_moves, same_gain, with_player
from solver._games.sentences import Prize, Span, Wording, phrase, say, seat_name
from solver._text import listing, plural

FINISHING_NODES = 100  # for each move that may finish a turn
NOTABLE_POINTS = 3  # a card that scores less is not worth a race, or saving up for


class TurnPair:
    """The turn that the better move begins, and the one that the played move begins."""

    def __init__(self, game: Lydia, choice: Choice) -> None:
        def choose(state: bytes) -> Steps:
            after = {steps: game.rules.after(state, steps) for steps in cheapest_moves(game, state)}
            return max(after, key=lambda steps: choice.win_chance(after[steps], FINISHING_NODES))

        self.game, self.seat = game, choice.seat + 1
        self.better = Turn(game, choice.state, choice.better, choose)
        self.played = Turn(game, choice.state, choice.played, choose)
        self.start, self.mover = self.better.start, seat_name(self.seat)
        self.limit = self.start.resource_limit
        self.better_name = _move_name(self.better, self.played)
        self.played_name = _move_name(self.played, self.better)
        # The subject of a statement that rests on later choices in the played turn.
        self.played_line = self.played_name
        could_gain = any(move.card or move.payment for _, move in self.played.later_choices)
        if could_gain or not self.played.is_settled:
            self.played_line = phrase("the best line after {}", self.played_name)

    def cause(
        self,
        kind: CauseKind,
        statement: Wording,
        contrast: Wording,
        *,
        more: Wording = "",
        shorter: Wording = "",
        better: Board | None = None,
        played: Board | None = None,
        goods: Iterable[str] = (),
        spots: Iterable[Spot] = (),
        rival: int | None = None,
    ) -> Cause:
        """A sentence on each move. `more` ends the first, or `shorter` if that is too long.

        `better` and `played` are the counterfactual, and `goods` are the mover's to light up.
        """
        first, second = _capitalised(statement), _capitalised(contrast)
        is_about_better = phrase("{}", statement)[: len(self.better_name)] == self.better_name
        alone = say("{}.", first)
        forms = [say("{}{}. {}.", first, ending, second) for ending in (more, shorter, "")]
        fitting = (form for form in (*forms, alone) if len(str(form).split()) <= MAX_WORDS)
        sentence = next(fitting, forms[-1])
        if not rival and self.better.place in COLOURS:
            spots = *spots, Spot("gate", self.better.place)
        return Cause(
            kind,
            sentence,
            self.game.pack(better) if better else None,
            self.game.pack(played) if played else None,
            seat=rival or self.seat,
            prize=next((span.prize for span in sentence.spans if span.prize), None),
            spots=(*spots, *(Spot("hand", good, self.seat) for good in goods)),
            hint=alone if is_about_better else None,
        )

    def name(self, card: Card) -> Prize:
        return card_prize(self.game, card)

    def can(self, verb: str) -> str:
        """The verb for the better move: "leaves", or "can leave" if later choices decide it."""
        return f"{verb}s" if self.better.is_settled else f"can {verb}"

    def goods_otherwise(self, name: str) -> int:
        """How much of a good the played move can leave. Later spending is optional."""
        return self.played.most_goods[name]

    def without_goods(self, names: Iterable[str]) -> Board:
        """The better turn's board, with as much of these goods as the played move leaves."""
        player = self.better.player
        goods = replace(player.goods, **{name: self.goods_otherwise(name) for name in names})
        return with_player(self.better.end, replace(player, goods=goods))

    @property
    def stuck_colours(self) -> list[str]:
        """Those that only the played turn leaves at the limit, with no extra bonus for it."""
        ours, theirs = self.better.player.goods, self.played.player.goods
        full = (colour for colour in COLOURS if ours[colour] < theirs[colour] == self.limit)
        return [c for c in full if c in self.better.filled or c not in self.played.filled]

    @property
    def stuck_words(self) -> list[Span]:
        stuck = f"{listing(self.stuck_colours)} stuck at {self.limit}, where any more is lost"
        return phrase("{} keeps {}", self.played_line, stuck)


def card_prize(game: Lydia, card: Card) -> Prize:
    """The stand-in's names are notation, so its cards go by their cost or by what they are for."""
    card = game.box.card(card.name)
    if not game.component_set.stand_in:
        words = f"the {card.kind} card {card.name}"
    elif card.kind == "start":
        words = f"the {card.colour} start card"
    elif card.kind == "silver":
        cost = Counter(card.cost).most_common()
        words = f"the {'-'.join(colour for colour, count in cost for _ in range(count))} card"
    elif card.scoring:
        counted, colour = card.scoring.counts, listing(card.scoring.of)
        nouns = {
            "cards": f"{colour} cards",
            "bag": f"{colour} merchants",
            "goods": f"{colour} resources",
            "influence": "influence",
        }
        words = f"the purple card for {nouns.get(counted, f'{counted} cards')}"
    elif len(card.gates) == 1:
        words = f"the gold card for {place_words(card.gates[0])}"
    else:
        words = f"the gold card for {merchant_words(card.merchants[0])}s"
    return Prize("card", card, words, unit="good")


def merchant_name(merchant: str | None) -> str:
    return "Lydian" if merchant == "lydian" else merchant_words(merchant)


def bonus_words(count: int) -> str:
    return "a bonus" if count == 1 else f"{count} bonuses"


def points_added(turn: Turn) -> str:
    """For the turn that scores less."""
    verb = "adds only" if turn.points > 0 else "loses"
    return f"{verb} {plural(abs(turn.points), 'point')}" if turn.points else "adds no points"


def _move_name(turn: Turn, other: Turn) -> list[Span]:
    """The turn's first move as the subject of a sentence, with what tells it from the other's."""
    move, merchant, place = turn.first, merchant_name(turn.first.merchant), place_words(turn.place)
    if move.card and same_gain(move, other.first):
        return phrase("paying {}", goods_words(move.payment))
    if move.card:
        verb = "buying" if move.action == "buy" else "developing"
        return phrase("{} {}", verb, card_prize(turn.game, move.card))
    if move.copies and move.place == other.first.place:
        return phrase("copying the {}", merchant_name(move.copies))
    names = {
        "keep": f"keeping the {merchant} for {place}",
        "swap": f"swapping in the {merchant} for {place}",
        "place": f"going to {place}",
        "accept": f"accepting the king's {move.place}",
        "decline": f"declining the king's {move.place}",
        "king": f"moving the king to {place_words(move.place)}",
        "influence": "taking influence",
        "convert": f"converting {goods_words(move.payment)}",
        "stop": "leaving the market",
        "take": f"taking the {merchant}",
    }
    return phrase(names[move.action])


def _capitalised(words: Wording) -> list[Span]:
    """A seat's name stays as it is, and `say` gives a prize its capital."""
    first, *rest = phrase("{}", words)
    if not (first.seat or first.prize):
        first = Span(first.text[0].upper() + first.text[1:])
    return [first, *rest]
