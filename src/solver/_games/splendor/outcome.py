"""One Splendor move as advice sees it: the board after it, its line, and its name."""

from math import inf

from solver._games.explainer import LIKELY_CHANCE, Option, Phrase, Spot
from solver._games.sentences import Prize, Span, phrase, seat_name
from solver._games.splendor.board import Card, Gems, Noble, Player, known_cards
from solver._games.splendor.cards import CARD_NUMBERS, CARDS
from solver._games.splendor.counterfactuals import Counterfactuals
from solver._games.splendor.game import Splendor, action_of
from solver._games.splendor.gems import in_words
from solver._games.splendor.parts import WrittenMove
from solver._games.splendor.prizes import card_prize, face_words, noble_prize

FIRST_NOBLE = len(CARDS)  # a prize's number is a card's number, or this plus a noble's index
LINE_ROUNDS = 3  # of a line, for `_later_moves`
_GERUNDS = {"take": "Taking", "buy": "Buying", "reserve": "Reserving", "pass": "Passing"}


class Outcome:
    """Seats count from 1, as on a `Board`."""

    def __init__(self, game: Splendor, state: bytes, option: Option) -> None:
        self.game, self.option, self.changes = game, option, Counterfactuals(game, state)
        self.move = game.parts(state, option.steps)
        self.start, self.board = game.board(state), game.board(option.after)
        seat, players = self.start.mover, self.board.players
        self.before, self.mover = self.start.players[seat - 1], players[seat - 1]
        self.rivals = players[seat:] + players[: seat - 1]  # in order of play
        self.who = seat_name(seat)
        self.bought = self.move.card if self.move.action == "buy" else None
        self.gain = self.mover.points - self.before.points
        self.token_gain = self.mover.tokens.total - self.before.tokens.total
        self.hand_spots = (Spot("hand", "", seat),)

    def card(self, card: Card) -> Prize:
        return card_prize(self.start, card)

    def noble(self, noble: Noble) -> Prize:
        return noble_prize(self.start, noble)

    def chance(self, card: Card, player: Player) -> float:
        """That the player goes on to buy the card, in the quick games."""
        return self.option.chance(*claim_of(card, player))

    def buys(self, card: Card, player: Player) -> bool:
        """Whether the player buys the card in the line."""
        return claim_of(card, player) in self.option.won_in_line

    def turn_bought(self, card: Card, player: Player) -> float:
        """On which of its turns the player buys the card in the line; infinite if on none."""
        return self.option.won_in_line.get(claim_of(card, player), inf)

    def noble_through(self, card: Card, player: Player) -> Noble | None:
        """A noble that the player gets in the line, with the help of the card's bonus."""
        for noble in self.start.nobles if self.buys(card, player) else ():
            claim = FIRST_NOBLE + self.game.variant.nobles.index(noble), player.seat - 1
            if claim in self.option.won_in_line and (noble.needs - player.bonuses)[card.bonus]:
                return noble
        return None

    def _later_moves(self) -> list[WrittenMove]:
        """The mover's next few in the line. Those after them rest mostly on its example draws."""
        to_decide, seat = self.game.rules.to_decide, self.mover.seat - 1
        line = self.option.line[1 : 1 + LINE_ROUNDS * len(self.board.players)]
        return [action_of(steps[0]) for state, steps in line if to_decide(state) == seat]

    def takes_later(self, card: Card) -> bool:
        """Whether the mover buys or reserves the card in its next few moves of the line."""
        return any(move.card == card for move in self._later_moves())

    def later_purchases(self) -> list[Card]:
        """The cards that the mover buys in its next few moves of the line."""
        later = self._later_moves()
        return [move.card for move in later if move.action == "buy" and move.card]

    def aims_at(self, card: Card) -> bool:
        """Whether the line goes for the card, or leaves it open that the mover is saving for it."""
        if self.takes_later(card):
            return True
        bought = self.later_purchases()
        if card in known_cards(self.mover):
            return not any(each.points for each in bought)
        return not bought and self.chance(card, self.mover) >= LIKELY_CHANCE

    def rival_taking(self, card: Card) -> tuple[Player, str] | None:
        """The rival who takes a face-up card in the line's first two rounds, and how."""
        for state, steps in self.option.line[1 : 2 * len(self.board.players)]:
            move, seat = action_of(steps[0]), self.game.rules.to_decide(state) + 1
            if move.card == card:
                rival = self.board.players[seat - 1]
                return None if rival is self.mover else (rival, move.action)
        return None

    def names(self, other: "Outcome") -> list[Phrase]:
        """The move as the subject of a sentence, with what tells it from the other move.

        A shorter name follows if the actions differ.
        """
        ours, theirs, verb = self.move, other.move, _GERUNDS[self.move.action]
        kept, lost = self.mover.tokens - other.mover.tokens, other.mover.tokens - self.mover.tokens
        if (ours.action, ours.card, ours.level) == (theirs.action, theirs.card, theirs.level):
            if ours.noble and ours.noble != theirs.noble:
                return [phrase("Choosing {}", self.noble(ours.noble))]
            if ours.action == "buy":
                return [phrase("Paying with {}", _token_words(lost))]
            if ours.gems == theirs.gems:
                return [phrase("Giving back {}", _token_words(lost))]
        name = [Span(verb)]
        if ours.card:
            name = phrase("{} {}", verb, self.card(ours.card))
        elif ours.source == "deck":
            name = phrase("Reserving blind from level {}", str(ours.level))
        elif ours.gems:
            back = f" (returning {_token_words(ours.returned)})" * bool(ours.returned)
            name = phrase("Taking {}{}", _token_words(ours.gems), back * bool(kept or lost))
        if ours.action != theirs.action:
            return [name, phrase("Taking tokens" if ours.gems and ours.action == "take" else verb)]
        return [name]

    def short_name(self, other: "Outcome") -> Phrase:
        """Without the card's price or the tokens that go back, if the moves differ in more."""
        ours, theirs, verb = self.move, other.move, _GERUNDS[self.move.action]
        if ours.card and not (theirs.card and face_words(theirs.card) == face_words(ours.card)):
            return phrase(f"{verb} the {face_words(ours.card)}")
        if ours.action == "take" and ours.gems != theirs.gems:
            return phrase(f"{verb} {_token_words(ours.gems)}")
        return []


def claim_of(card: Card, player: Player) -> tuple[int, int]:
    return CARD_NUMBERS[card.name], player.seat - 1


def _token_words(tokens: Gems) -> str:
    return in_words(tokens).removeprefix("1 ") if tokens.total == 1 else in_words(tokens)
