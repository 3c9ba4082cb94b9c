"""Two Splendor moves side by side: what the causes read from their boards, and how they say it."""

from solver._games.explainer import LIKELY_CHANCE, MAX_WORDS, Choice
from solver._games.sentences import Prize, Sentence, Span, Wording, phrase, seat_name
from solver._games.splendor.board import (
    Card,
    Gems,
    Noble,
    Player,
    buyable_cards,
    face_up_cards,
    known_cards,
)
from solver._games.splendor.counterfactuals import Outcome
from solver._games.splendor.game import Splendor, action_of
from solver._games.splendor.gems import in_words
from solver._games.splendor.parts import Parts
from solver._games.splendor.prizes import (
    buying_in_a_row,
    card_prize,
    cards_short,
    noble_prize,
    noble_with,
)
from solver._text import plural

NEAR_TOKENS, FAR_TOKENS = 3, 6  # the shortfalls of a card that is close, and that is still an aim
NEAR_CARDS = 3  # the most bonuses that a player may lack, for a noble to be an aim
BIG_POINTS = 3  # a card with so many is a prize in itself, and a smaller one may be a step to it
MIN_AIM_CHANCE = 0.15  # a card that a player buys less often is not among its aims
PROBE_NODES = 1000  # for a search of one reply or one draw
REPLY_MARGIN = 0.03  # a reply this close to the position's value is about the best
HOPELESS, WINNING = 0.08, 0.5  # win chances
_GERUNDS = {"Take": "Taking", "Buy": "Buying", "Reserve": "Reserving", "Pass": "Passing"}


class MovePair:
    """The base of the classes that list causes."""

    def __init__(self, game: Splendor, choice: Choice) -> None:
        self.game, self.win_chance = game, choice.win_chance
        self.board = game.board(choice.state)  # before either move
        self.better = Outcome(game, choice.state, choice.better)
        self.played = Outcome(game, choice.state, choice.played)
        self.mover, self.name = self.board.players[choice.seat], seat_name(choice.seat + 1)
        players = self.board.players
        self.rivals = players[choice.seat + 1 :] + players[: choice.seat]  # in order of play
        # The tokens that the mover has only after the better move, and only after the other.
        self.extra = self.better.mover.tokens - self.played.mover.tokens
        self.forgone = self.played.mover.tokens - self.better.mover.tokens
        # The face-up card that only the better move takes.
        card = self.better.move.card
        self.taken = card if card in face_up_cards(self.played.board) else None
        self.game_goes_on = not (self.better.board.winners or self.played.board.winners)
        self.do_better, self.doing_played = self._move_phrases()

    def _rival_taking(self, card: Card) -> Player | None:
        """The next player, if it takes the card after the other move.

        None if it would as well take the other move's card, and that card is worth as much.
        """
        other = self.played.move.card
        if (
            other
            and other.points >= card.points
            and self.played.move.action == self.better.move.action
            and self._is_good_reply(self.better, other)
        ):
            return None
        return self.rivals[0] if self._is_good_reply(self.played, card) else None

    def _is_good_reply(self, outcome: Outcome, card: Card) -> bool:
        """Whether taking the card is about the next player's best reply to a move."""
        rules, state = self.game.rules, outcome.after_dull_draw()
        replies = {s[0]: s for s in reversed(rules.moves(state)) if action_of(s[0]).card == card}
        if not replies:
            return False
        after = min(self.win_chance(rules.after(state, s), PROBE_NODES) for s in replies.values())
        return after <= self.win_chance(state, PROBE_NODES) + REPLY_MARGIN

    def _aims(self, player: Player, outcome: Outcome) -> list[Card]:
        """The cards that a player is after, following a move, the weightiest first."""
        weights = {}
        for card in buyable_cards(outcome.board, player):
            chance, short = outcome.chance(card, player), player.shortfall(card)
            # A reserved card counts even if it is seldom bought, as it may be the fallback.
            if short <= FAR_TOKENS and (chance >= MIN_AIM_CHANCE or card in known_cards(player)):
                weights[card] = max(chance, MIN_AIM_CHANCE) * (card.points + 1) / (short + 2)
        return sorted(weights, key=lambda card: -weights[card])

    def _why_wanted(self, card: Card) -> list[Span]:
        """A sentence on what a reserved card is to the mover; empty if it is far off."""
        short = self.better.mover.shortfall(card)
        if self.better.bought or short > FAR_TOKENS:
            return []
        if short == self.played.mover.shortfall(card):
            reach = f"is {plural(short, 'token')} short of" if short else "can afford"
            return phrase(" {} {} it after either move.", self.name, reach)
        reach = f"is then {plural(short, 'token')} short of" if short else "can then afford"
        return phrase(" {} {} it{}.", self.name, reach, self._bonus_clause(self.mover, card))

    def _bonus_clause(self, player: Player, card: Card, lead: str = ", and its") -> list[Span]:
        """The noble or big card that a card's bonus leads to; empty if there is none."""
        nobles = [noble for noble in self.better.board.nobles if cards_short(player, noble)]
        if noble := noble_with(nobles, player, card):
            points = player.points + card.points + noble.points
            total = f", for {points} points" * (points >= self.board.target)
            return phrase("{} bonus would bring {}{}", lead, self._noble(noble), total)
        outcome = self.better if player.seat == self.mover.seat else self.played
        for aim in self._aims(player, outcome):
            opened = player.shortfall(aim) and buying_in_a_row(self.board, player, (card, aim))
            if opened and aim.points > card.points:
                return phrase("{} bonus would then pay for {}", lead, self._card(aim))
        if card.points >= BIG_POINTS:
            return []
        # The mover's bonus is no reason where that of the other move's card is a step too.
        other = self.played.move.card if outcome is self.better else None
        if other in (card, self.better.move.card):
            other = None
        prizes = [
            self._card(aim)
            for aim in self._aims(player, outcome)
            if aim.points >= BIG_POINTS
            and aim not in (self.better.bought, self.played.bought)
            and outcome.chance(aim, player) >= LIKELY_CHANCE
            and player.missing(aim)[card.bonus]
            and 0 < player.shortfall(aim) <= NEAR_TOKENS
            and not (other and self.mover.missing(aim)[other.bonus])
        ] + [
            self._noble(noble)
            for noble in self._nobles_needing(player, card.bonus)
            if not (other and (noble.needs - self.mover.bonuses)[other.bonus])
        ]
        return phrase("{} bonus is a step to {}", lead, prizes[0]) if prizes else []

    def _nobles_needing(self, player: Player, colour: str) -> list[Noble]:
        """The nobles near to a player for which it lacks that bonus, the nearest first."""
        nobles = [
            noble
            for noble in self.better.board.nobles
            if (noble.needs - player.bonuses)[colour] and cards_short(player, noble) <= NEAR_CARDS
        ]
        return sorted(nobles, key=lambda noble: cards_short(player, noble))

    def _card(self, card: Card) -> Prize:
        return card_prize(self.board, card)

    def _noble(self, noble: Noble) -> Prize:
        return noble_prize(self.board, noble)

    def _instead(self) -> list[Span]:
        return phrase("{}{}", self.do_better, "" if self._same_action() else " instead")

    def _same_action(self) -> bool:
        """Whether the moves differ only in the tokens that they leave, or in the noble."""
        ours, theirs = self.better.move, self.played.move
        return (ours.action, ours.card, ours.level) == (theirs.action, theirs.card, theirs.level)

    def _move_phrases(self) -> tuple[list[Span], list[Span]]:
        """The better move as advice, and the other as a subject, by what tells them apart."""
        ours, theirs = self.better.move, self.played.move
        extra, forgone = _token_words(self.extra), _token_words(self.forgone)
        if self._same_action() and self.extra and self.forgone:
            if ours.action == "buy":
                return phrase(f"Pay {forgone} rather than {extra}"), phrase(f"Paying {extra}")
            if ours.gems == theirs.gems:
                advice = f"Give back {forgone} rather than {extra}"
                return phrase(advice), phrase(f"Giving back {extra}")
            plain = not (ours.returned or theirs.returned)
            if plain and ours.gems.total == theirs.gems.total == self.board.take_limit:
                return phrase(f"Take {extra} rather than {forgone}"), phrase(f"Taking {forgone}")
        verb, *rest = self._imperative(self.played)
        if theirs.action == "take" and ours.action != "take":
            return self._imperative(self.better), phrase("Taking tokens")
        return self._imperative(self.better), [Span(_GERUNDS[verb.text]), *rest]

    def _imperative(self, outcome: Outcome) -> list[Span]:
        """Its first span is the verb."""
        move = outcome.move
        what: Wording = ""
        if move.card:
            what = " ", self._card(move.card)
        elif move.source == "deck":
            what = f" blind from level {move.level}"
        elif move.gems:
            what = _whole_take("", move)
        return phrase("{}{}", move.action.capitalize(), what)


def _token_words(tokens: Gems) -> str:
    return in_words(tokens).removeprefix("1 ") if tokens.total == 1 else in_words(tokens)


def _whole_take(verb: str, move: Parts) -> str:
    back = f" (returning {_token_words(move.returned)})" if move.returned else ""
    return f"{verb} {_token_words(move.gems)}{back}"


def first_that_fits(*sentences: Sentence) -> Sentence:
    """The wordings come fullest first."""
    fitting = (each for each in sentences if len(str(each).split()) <= MAX_WORDS)
    return next(fitting, sentences[-1])
