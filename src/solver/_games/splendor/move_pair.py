"""Two Splendor moves side by side: what the causes read from their boards, and how they say it."""

from solver._games.explainer import MAX_WORDS, Choice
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
    card_prize,
    cards_short,
    noble_prize,
    noble_with,
)
from solver._text import plural

NEAR_TOKENS, FAR_TOKENS = 3, 6  # the shortfalls of a card that is close, and that is still an aim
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
        """The next player, if taking the card is about its best reply to the other move."""
        rules, state = self.game.rules, self.played.after_dull_draw()
        replies = {s[0]: s for s in reversed(rules.moves(state)) if action_of(s[0]).card == card}
        if not replies:
            return None
        after = min(self.win_chance(rules.after(state, s), PROBE_NODES) for s in replies.values())
        good = after <= self.win_chance(state, PROBE_NODES) + REPLY_MARGIN
        return self.rivals[0] if good else None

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
        reach = f"is then {plural(short, 'token')} short of" if short else "can then afford"
        return phrase(" {} {} it{}.", self.name, reach, self._noble_clause(self.mover, card))

    def _noble_clause(self, player: Player, card: Card) -> list[Span]:
        nobles = [noble for noble in self.better.board.nobles if cards_short(player, noble)]
        noble = noble_with(nobles, player, card)
        return phrase(", and its bonus would bring {}", self._noble(noble)) if noble else []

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
