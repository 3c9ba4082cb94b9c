"""The differences between two Splendor moves that may make one better, at any stage of the game.

Every claim is read from the boards after the two moves. A cause names a consequence: a purchase
that only one move makes possible, for the mover or a rival. The quick games must bear it out. Such
causes come first, and mere distances and token counts last. _games/explainer.py says how the coach
tests the causes, and picks one.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations, product

from solver._games.explainer import LIKELY_CHANCE, Cause, CauseKind, Spot
from solver._games.sentences import Span, joined, phrase, say, seat_name
from solver._games.splendor.board import (
    Card,
    Gems,
    Player,
    buyable_cards,
    known_cards,
)
from solver._games.splendor.counterfactuals import Outcome
from solver._games.splendor.gems import COLOURS
from solver._games.splendor.move_pair import (
    BIG_POINTS,
    NEAR_CARDS,
    NEAR_TOKENS,
    WINNING,
    MovePair,
    first_that_fits,
)
from solver._games.splendor.parts import Parts
from solver._games.splendor.prizes import (
    MIN_PILE_FOR_TWO,
    bonus_of,
    buying_in_a_row,
    cards_short,
    fastest_finishes,
    is_faster,
    is_one_take_away,
    noble_with,
)
from solver._text import plural

MAX_AIMS = 3  # of the mover's, that are tested
# A move gains a card if that card is bought so much more often after it, or so many turns sooner.
MIN_CHANCE_GAIN, MIN_TURNS_SOONER = 0.1, 0.5
MIN_AIM_POINTS = 2  # smaller purchases are a cause only for what they lead to
MIN_SAVING = 3  # tokens, for the prices of two purchases to be a cause of their own


class BoardCauses(MovePair):
    def __iter__(self) -> Iterator[Cause]:
        if self.game_goes_on:
            for causes in (
                self._next_purchases,
                self._big_denial,
                self._gold_given_back,
                self._empty_pile,
                self._nobles,
                self._race,
                self._purchases_in_a_row,
                self._cheaper_order,
                self._big_cards_nearer,
                self._piles_refilled,
                self._small_denial,
                self._price,
                self._small_cards_nearer,
                self._low_pile,
                self._hand,
                self._gold,
                self._points,
                self._bonus,
                self._reserved_card,
                self._tokens_for_aims,
                self._tokens,
            ):
                yield from causes()

    # What the moves do to rivals.

    def _big_denial(self) -> Iterator[Cause]:
        return self._denial(big=True)

    def _small_denial(self) -> Iterator[Cause]:
        """The card scores little, and leads the rival to nothing that can be named."""
        return self._denial(big=False)

    def _denial(self, *, big: bool) -> Iterator[Cause]:
        if not (card := self.taken):
            return
        rival = max(self.rivals, key=lambda r: (not r.shortfall(card), self.played.chance(card, r)))
        short, name, prize = rival.shortfall(card), seat_name(rival.seat), self._card(card)
        if self.played.chance(card, rival) < (WINNING if short > NEAR_TOKENS else LIKELY_CHANCE):
            return
        if (rival.missing(card) - self.played.board.bank).total > rival.tokens.gold:
            return
        if self._leaves_as_good(rival, card):
            return
        reach = f"is {'only ' * (short <= NEAR_TOKENS)}{plural(short, 'token')} short of"
        near = phrase("{} {}", name, reach if short else "can afford")
        verb, leads_to = self.better.move.action.capitalize(), self._bonus_clause(rival, card)
        advice = phrase("{} {} before {} gets it.", verb, "that card" if leads_to else "it", name)
        wordings = [
            say("{} {}{}. {}", near, prize, leads_to, advice),
            say("{} {}. {} it before {} gets it.", near, prize, verb, name),
        ]
        nobles = self._nobles_needing(self.mover, card.bonus)
        bonuses = [each.bonus for each in buyable_cards(self.board, self.mover)]
        if nobles and bonuses.count(card.bonus) == 1:
            template = "{} {}, the only {} bonus on offer. {} it first: {} needs {} for {}."
            need = self.name, card.bonus, self._noble(nobles[0])
            wordings.insert(0, say(template, near, prize, card.bonus, verb, *need))
        if big != (card.points >= MIN_AIM_POINTS or bool(leads_to) or len(wordings) > 2):
            return
        yield Cause(
            "denies",
            first_that_fits(*wordings),
            played=self.played.with_dull_card(card),
            seat=rival.seat,
            prize=prize,
            hint=say("It takes away a card that {}.", near),
        )

    def _leaves_as_good(self, rival: Player, card: Card) -> bool:
        """Whether the other move denies the rival a card that is as near, and scores as much."""

        def points(each: Card) -> int:
            noble = noble_with(self.board.nobles, rival, each)
            return each.points + (noble.points if noble else 0)

        other = self.played.move.card
        if not other or other not in buyable_cards(self.better.board, rival):
            return False
        return rival.shortfall(other) <= rival.shortfall(card) and points(other) >= points(card)

    def _empty_pile(self) -> Iterator[Cause]:
        """After the better move a pile has less than a rival needs of it."""
        return self._piles(lambda low, _, lacking: low < min(lacking, MIN_PILE_FOR_TWO - 1))

    def _low_pile(self) -> Iterator[Cause]:
        """Only after the other move can a rival take two of a colour that it needs."""
        return self._piles(
            lambda low, high, lacking: 2 <= lacking <= low < MIN_PILE_FOR_TWO <= high
        )

    def _piles(self, hinders: Callable[[int, int, int], bool]) -> Iterator[Cause]:
        """`hinders` is given a pile after each move, and what a rival's gold cannot make up."""
        low, high = self.better.board.bank, self.played.board.bank
        lower_piles = [colour for colour in COLOURS[:-1] if low[colour] < high[colour]]
        for colour, rival in product(sorted(lower_piles, key=low.__getitem__), self.rivals):
            for card in self._aims(rival, self.played):
                near = 0 < rival.shortfall(card) <= NEAR_TOKENS + (low[colour] == 0)
                lacking = rival.missing(card)[colour] - rival.tokens.gold
                hindered = hinders(low[colour], high[colour], lacking)
                likely = self.played.chance(card, rival) >= LIKELY_CHANCE
                delayed = likely and _gains(rival, card, self.played, self.better)
                if near and card != self.taken and hindered and delayed:
                    yield from self._pile(rival, card, colour)
                    break

    def _pile(self, rival: Player, card: Card, colour: str) -> Iterator[Cause]:
        better, played, name = self.better, self.played, seat_name(rival.seat)
        before, low, high = (b.bank[colour] for b in (self.board, better.board, played.board))
        short, lacking = rival.shortfall(card), rival.missing(card)[colour]
        need = phrase("{} needs {} more {} for {}", name, str(lacking), colour, self._card(card))
        if lacking == rival.missing(card).total and rival.tokens.gold:
            count = plural(short, f"{colour} token")
            need = phrase("{} is {} short of {}", name, count, self._card(card))
        elif rival.tokens.gold:
            need = phrase("{} needs {} for {}", name, colour, self._card(card))
        finishes = fastest_finishes(played.board, rival)
        slowed = is_faster(finishes, fastest_finishes(better.board, rival))
        if slowed and finishes[0].cards == (card,):
            need = phrase("{}, which would make {} points", need, str(finishes[0].points))
        left = f"{low} {colour}" if low else f"no {colour}"
        hint = say("It leaves {} in the bank, and {}.", left, need)
        if low == 0 < before and better.move.gems[colour] and not played.move.gems[colour]:
            sentence = say("Take the last {}. {}.", colour, need)
        elif high > before and _put_back(played.move)[colour] > _put_back(better.move)[colour]:
            verb = "pays" if played.move.payment[colour] else "gives"
            back = f"{verb} {high - before} {colour} back to the bank, and"
            other = phrase("{}, which leaves {} there", self.do_better, left)
            sentence = first_that_fits(
                say("{} {} {}. {}.", self.doing_played, back, need, other),
                say("{} {} {}.", self.doing_played, back, need),
            )
        else:
            pair = ", too few to take two" * (high >= MIN_PILE_FOR_TWO and lacking > 1)
            template = "{}: that leaves {} in the bank, not {}{}. {}."
            sentence = say(template, self.do_better, left, str(high), pair, need)
        cause = Cause(
            "bank",
            sentence,
            better.with_dull_card(card),
            played.with_dull_card(card),
            seat=rival.seat,
            prize=self._card(card),
            colour=colour,
            values=(low, high),
            spots=(Spot("bank", colour),),
            hint=hint,
        )
        yield cause
        # The rival may want that colour for several cards, so also put the tokens back.
        tokens = dict(better.mover.tokens)
        tokens[colour] -= high - low
        for _ in range(high - low):
            others = [c for c in COLOURS[:-1] if c != colour]
            free = {c: better.board.bank[c] + better.mover.tokens[c] - tokens[c] for c in others}
            tokens[max(others, key=free.__getitem__)] += any(free.values())
        put_back = better.with_tokens(Gems(**tokens))
        yield replace(cause, better=put_back, played=None, broad=short > 1 or low > 0)

    def _piles_refilled(self) -> Iterator[Cause]:
        """The other move spends tokens, and so refills piles that the better move leaves empty."""
        better, played, seat = self.better, self.played, self.mover.seat
        paid = played.move.payment
        refilled = [c for c in COLOURS[:-1] if paid[c] and not better.board.bank[c]]
        refilled = [colour for colour in refilled if not self.board.bank[colour]]
        if not refilled or paid.total <= better.move.payment.total:
            return
        piles = phrase("the empty {} pile{}", joined(refilled), "s" * (len(refilled) > 1))
        start = phrase("{} spends {}, and refills {}", self.doing_played, self._deal(), piles)
        needs = [
            phrase("{} needs {} for {}", seat_name(rival.seat), colour, self._card(card))
            for rival in self.rivals
            for card in self._aims(rival, played)
            for colour in refilled
            if card.points and card != self.taken and rival.shortfall(card)
            if rival.missing(card)[colour] and played.chance(card, rival) >= LIKELY_CHANCE
        ]
        wordings = [say("{}. {}. {}.", start, need, self._instead()) for need in needs[:1]]
        wordings += [say("{}. {}.", start, need) for need in needs[:1]]
        yield Cause(
            "waste",
            first_that_fits(*wordings, say("{}. {}.", start, self._instead())),
            played=played.with_tokens(played.mover.tokens + Gems(**{c: paid[c] for c in refilled})),
            seat=seat,
            spots=tuple(Spot("bank", colour) for colour in refilled),
        )

    def _race(self) -> Iterator[Cause]:
        """The mover wants the card that the better move takes, and a rival would take it."""
        card = self.taken
        if not card or not (rival := self._rival_taking(card)):
            return
        prize, name, safe = self._card(card), seat_name(rival.seat), self.played.bought
        verb = "reserves" if rival.shortfall(card) else "buys"
        start = phrase("{} now, before {} {} it.", self._imperative(self.better), name, verb)
        more = self._why_wanted(card)
        if self.better.bought and (leads_to := self._bonus_clause(self.mover, card, " Its")):
            more = phrase("{}.", leads_to)
        if safe and safe in known_cards(self.mover):
            more = phrase(" {} is safe in hand, and can wait.", self._card(safe))
        sentence = first_that_fits(say("{}{}", start, more), say("{}", start))
        hint = say("It gets {} before {} can.", prize, name)
        in_hand = self.played.with_card_in_hand(card)
        cause = Cause("race", sentence, None, in_hand, seat=self.mover.seat, prize=prize, hint=hint)
        if in_hand:
            yield cause
        elif not self.better.bought:
            dull = self.better.with_dull_card(card), self.played.with_dull_card(card)
            yield replace(cause, better=dull[0], played=dull[1])

    # What the moves do for the mover.

    def _next_purchases(self) -> Iterator[Cause]:
        """Only the better move leaves the tokens for the mover's next purchase, or next two."""
        if not (cards := max(self._purchases_opened(), key=self._expected_points, default=None)):
            return
        better, played, seat = self.better, self.played, self.mover.seat
        buyer = buying_in_a_row(better.board, better.mover, cards)
        assert buyer
        first, *later = (card for card in cards if card != played.bought)
        key, short = (first, *later)[-1], played.mover.shortfall(first)
        names = "it" if cards[0] == self.taken else self._card(cards[0]), self._card(cards[-1])
        if len(cards) == 1:
            what = phrase("{} next turn", names[0])
        elif better.mover.shortfall(cards[1]):
            what = phrase("{}, and with its bonus {}", *names)
        else:
            what = phrase("{} and {} in a row", *names)
        leads_to: list[Span] = []
        if buyer.points >= self.board.target:
            what = phrase("{}, reaching {} points", what, str(buyer.points))
        elif buyer.points > better.mover.points + sum(card.points for card in cards):
            what = phrase("{}, which brings a noble", what)
        elif len(cards) == 1:
            leads_to = self._bonus_clause(better.mover, key)
        lack = phrase("leaves too few tokens for both")
        if short:
            which = "" if len(cards) == 1 else f" of the {('first', 'second')[cards.index(first)]}"
            lack = phrase("leaves {} {} short{}", self.name, plural(short, "token"), which)
        gold = better.move.gems.gold > played.move.gems.gold and better.mover.missing(cards[0])
        means = "with the gold " if gold else ""
        start = phrase("{}: {}{} can then buy {}", self.do_better, means, self.name, what)
        cause = Cause(
            "chain" if better.bought or len(cards) > 1 else "nears",
            first_that_fits(
                *(
                    say("{}{}. {} {}.", start, more, other, lack)
                    for more in (leads_to, [])
                    for other in (self.doing_played, "The other move")
                ),
                say("{}.", start),
            ),
            better.with_dull_card(key),
            played.with_dull_card(key),
            seat=seat,
            prize=self._card(key),
            values=(0, short) if len(cards) == 1 else None,
            hint=say("It leaves enough to buy {}.", joined(map(self._card, cards), last=", then ")),
        )
        yield cause
        # Another card may take its place as the aim, and then only the tokens show the difference.
        if short:
            yield replace(cause, better=None, played=self._played_with_tokens_for(first, short))

    def _purchases_opened(self) -> Iterator[tuple[Card, ...]]:
        """The runs of one or two likely purchases that only the better move leaves tokens for."""
        better, played, mover = self.better, self.played, self.better.mover
        likely = [c for c in self._aims(mover, better) if better.chance(c, mover) >= LIKELY_CHANCE]
        for cards in (*permutations(likely, 1), *permutations(likely, 2)):
            buyer = buying_in_a_row(better.board, mover, cards)
            if not buyer or buyer.points - mover.points < MIN_AIM_POINTS:
                continue
            rest = [card for card in cards if card != played.bought]
            if any(buying_in_a_row(played.board, played.mover, o) for o in permutations(rest)):
                continue
            # A pair is named if the first card's bonus pays for the second, or if it wins.
            needed = len(cards) == 1 or (mover.shortfall(cards[1]) and played.bought not in cards)
            if buyer.points > played.mover.points and (needed or buyer.points >= self.board.target):
                yield cards

    def _expected_points(self, cards: tuple[Card, ...]) -> float:
        return sum(card.points * self.better.chance(card, self.mover) for card in cards)

    def _nobles(self) -> Iterator[Cause]:
        better, played, seat = self.better, self.played, self.mover.seat
        if not better.bought or (better.move.noble and played.move.noble):
            return
        nearer = [
            noble
            for noble in self.board.nobles
            if cards_short(better.mover, noble) < cards_short(played.mover, noble)
            and (0 < cards_short(better.mover, noble) <= NEAR_CARDS or noble == better.move.noble)
        ]
        if not nearer:
            return
        noble = min(nearer, key=lambda n: (n != better.move.noble, cards_short(better.mover, n)))
        short, prize = cards_short(better.mover, noble), self._noble(noble)
        effect = phrase("leaves {} {} from {}", self.name, plural(short, "card"), prize)
        if noble == better.move.noble:
            effect = phrase("brings {} at once", prize)
        rival = min(self.rivals, key=lambda each: cards_short(each, noble))
        rival_short = cards_short(rival, noble)
        contested = 0 < rival_short <= short + 1
        if contested:
            away = plural(rival_short, "card")
            end = phrase("{} is {} from that noble.", seat_name(rival.seat), away)
        elif len(nearer) > 1:
            second = next(each for each in nearer if each != noble)
            end = phrase("It counts toward {} too.", self._noble(second))
        else:
            end = phrase("{} gets no closer.", self.doing_played)
        start = phrase("{}: its {} bonus {}.", self.do_better, better.bought.bonus, effect)
        yield Cause(
            "race" if contested else "nears",
            first_that_fits(say("{} {}", start, end), say("{}", start)),
            better.without_nobles(nearer),
            played.without_nobles(nearer),
            seat=seat,
            prize=prize,
            values=(short, short + 1),
            hint=say("Its {} bonus {}.", better.bought.bonus, effect),
        )

    def _purchases_in_a_row(self) -> Iterator[Cause]:
        """Both cards can be bought in one order, and not in the other."""
        first, second = self.better.bought, self.played.bought
        if not first or not second or first == second or self.better.mover.shortfall(second):
            return
        if short := self.played.mover.shortfall(first):
            template = "{} first: {} can then still afford {}. In the other order {} is {} short."
            parts = self.name, self._card(second), self.name, plural(short, "token")
            yield Cause(
                "chain",
                say(template, self.do_better, *parts),
                played=self._played_with_tokens_for(first, short),
                seat=self.mover.seat,
                prize=self._card(second),
                hint=say("It leaves enough to buy {} next turn.", self._card(second)),
            )

    def _cheaper_order(self) -> Iterator[Cause]:
        """Both cards can be bought in either order, and the better order costs fewer tokens."""
        first, second = self.better.bought, self.played.bought
        if not first or not second or first == second:
            return
        ours = buying_in_a_row(self.board, self.mover, (first, second))
        theirs = buying_in_a_row(self.board, self.mover, (second, first))
        if not ours or not theirs or ours.tokens.total <= theirs.tokens.total:
            return
        if self.mover.price(second)[first.bonus]:
            template = "{} first: its bonus makes {} 1 {} cheaper. {} can afford both either way."
            yield Cause(
                "chain",
                say(template, self.do_better, self._card(second), first.bonus, self.name),
                played=self.played.with_tokens(self.played.mover.tokens + bonus_of(first)),
                seat=self.mover.seat,
                prize=self._card(second),
            )

    def _cards_gained(self) -> list[Card]:
        """The aims that the better move brings a turn nearer, where the quick games agree."""
        better, played, mover, cards = self.better, self.played, self.mover, []
        for card in self._aims(better.mover, better):
            if card not in buyable_cards(played.board, played.mover):
                continue
            ours = better.mover.shortfall(card)
            nearer = ours < played.mover.shortfall(card) and ours <= mover.shortfall(card)
            as_soon = ours and is_one_take_away(played.board, played.mover, card)
            likely = better.chance(card, mover) >= LIKELY_CHANCE
            gained = likely and _gains(mover, card, better, played)
            matters = card.points >= MIN_AIM_POINTS or self._bonus_clause(better.mover, card)
            if nearer and not as_soon and gained and matters:
                cards.append(card)
        return cards[:MAX_AIMS]

    def _big_cards_nearer(self) -> Iterator[Cause]:
        return (self._card_nearer(c) for c in self._cards_gained() if c.points > BIG_POINTS)

    def _small_cards_nearer(self) -> Iterator[Cause]:
        return (self._card_nearer(c) for c in self._cards_gained() if c.points <= BIG_POINTS)

    def _tokens_for_aims(self) -> Iterator[Cause]:
        """If another card can take its place as the aim, only the tokens show the difference."""
        for card in self._cards_gained():
            ours, theirs = (each.mover.shortfall(card) for each in (self.better, self.played))
            with_tokens = self._played_with_tokens_for(card, theirs - ours)
            yield replace(self._card_nearer(card), better=None, played=with_tokens, broad=True)

    def _card_nearer(self, card: Card) -> Cause:
        better, played, prize = self.better, self.played, self._card(card)
        now, ours, theirs = (p.shortfall(card) for p in (self.mover, better.mover, played.mover))
        when = "then" if now else "still"
        reach = f"is then {plural(ours, 'token')} short of" if ours else f"can {when} afford"
        effect = phrase("{} {} {}", self.name, reach, "it" if card == self.taken else prize)
        leads_to = self._bonus_clause(better.mover, card)
        spends = " spends tokens needed for that, and" * (theirs > now and not better.bought)
        last = [
            colour
            for colour in COLOURS[:-1]
            if self.extra[colour] and self.mover.missing(card)[colour]
            if better.board.bank[colour] == 0 < self.board.bank[colour]
        ]
        advice = self.do_better
        if last:
            advice = phrase("Take the last {} before a rival can", joined(last))
        elif better.move.gems.gold and not played.move.gems.gold and card != self.taken:
            advice = phrase("{} for the gold", advice)
        short = f"{theirs} short" if ours else f"{plural(theirs, 'token')} short"
        other = phrase("{}{} leaves {} {}", self.doing_played, spends, self.name, short)
        brief = phrase("The other move leaves {} {}", self.name, short)
        return Cause(
            "chain" if better.bought and not ours else "nears",
            first_that_fits(
                say("{}: {}{}. {}.", advice, effect, leads_to, other),
                say("{}: {}{}. {}.", advice, effect, leads_to, brief),
                say("{}: {}. {}.", advice, effect, other),
                say("{}: {}. {}.", advice, effect, brief),
                say("{}: {}, instead of being {}.", advice, effect, short),
            ),
            better.with_dull_card(card),
            played.with_dull_card(card),
            seat=self.mover.seat,
            prize=prize,
            values=(ours, theirs),
            hint=say("{} {} {}.", self.name, reach, prize),
        )

    def _played_with_tokens_for(self, card: Card, count: int) -> bytes:
        """After the other move, with so many more tokens toward a card in place of spare ones."""
        mover, bank = self.played.mover, self.played.board.bank
        available = {c: min(mover.missing(card)[c], bank[c]) for c in COLOURS[:-1]}
        wanted = [c for c, n in available.items() for _ in range(n)] + ["gold"] * bank.gold
        spare = [c for c, n in self.forgone.items() for _ in range(n) if not card.cost[c]]
        tokens = dict(mover.tokens)
        for colour in wanted[:count]:
            tokens[colour] += 1
        for colour in spare[:count]:
            tokens[colour] -= 1
        return self.played.with_tokens(Gems(**tokens))

    def _price(self) -> Iterator[Cause]:
        """Both moves buy a card, and the better one keeps tokens for the next purchase."""
        better, played, seat = self.better, self.played, self.mover.seat
        ours, theirs = better.move.payment.total, played.move.payment.total
        if not better.bought or theirs - ours < MIN_SAVING:
            return
        held = f"{theirs} of the {self.mover.tokens.total} tokens in hand"
        start = phrase("{} costs {}. {}", self.doing_played, held, self.do_better)
        price = f"for {plural(ours, 'token')}" if ours else "for free"
        wordings = [
            say("{} {}, and keep enough for {}.", start, price, self._card(card))
            for card in self._aims(better.mover, better)
            if card != played.bought
            if not better.mover.shortfall(card) and played.mover.shortfall(card)
        ]
        yield Cause(
            "waste",
            first_that_fits(*wordings, say("{} {}, and keep the rest.", start, price)),
            played=played.with_tokens(better.mover.tokens),
            seat=seat,
            values=(better.mover.tokens.total, played.mover.tokens.total),
            spots=(Spot("hand", "", seat),),
        )

    def _hand(self) -> Iterator[Cause]:
        """The other move reserves a card, and so fills the hand or takes a chance."""
        played, seat = self.played, self.mover.seat
        hand, spots = played.mover.reserved, (Spot("hand", "", seat),)
        if len(self.better.mover.reserved) < len(hand) == self.board.hand_limit:
            cause = phrase("{} fills", self.doing_played)
            if played.move.action != "reserve":
                cause = phrase("{} keeps three cards in", self.doing_played)
            template = "{} {}'s hand, so {} cannot reserve again to block or to get gold. {}."
            sentence = say(template, cause, self.name, self.name, self._instead())
            chances = [played.chance(held.card, self.mover) if held.card else 0 for held in hand]
            freed = played.without_reserved(chances.index(min(chances)))
            yield Cause("full", sentence, None, freed, seat=seat, spots=spots)

    def _gold_given_back(self) -> Iterator[Cause]:
        if self.played.move.returned.gold > self.better.move.returned.gold:
            yield from (replace(cause, broad=False) for cause in self._gold())

    def _gold(self) -> Iterator[Cause]:
        if not (gold := self.extra.gold):
            return
        move = self.played.move
        lost = _put_back(move).gold
        if lost and self._same_action() and move.gems == self.better.move.gems:
            sentence = say(
                "{}. Gold is worth keeping, as it can stand for any colour.", self.do_better
            )
        elif lost:
            verb = "spends" if move.payment.gold else "gives back"
            kept = "the gold" if gold == lost else f"{gold} more gold"
            template = "{} {} {} gold, which can stand for any colour. {}, and keep {}."
            sentence = say(template, self.doing_played, verb, str(lost), self.do_better, kept)
        else:
            template = "{}: it brings a gold, which can stand for any colour. {} brings none."
            sentence = say(template, self.do_better, self.doing_played)
        tokens = self.played.mover.tokens + Gems(gold=gold)
        if self.forgone.total <= gold:
            tokens -= self.forgone
        without = self.played.with_tokens(tokens)
        kind: CauseKind = "waste" if lost else "holdings"
        seat = self.mover.seat
        spots = (Spot("hand", "gold", seat),)
        yield Cause(kind, sentence, None, without, broad=True, seat=seat, spots=spots)

    def _points(self) -> Iterator[Cause]:
        ours, theirs = (o.mover.points - self.mover.points for o in (self.better, self.played))
        if ours <= theirs:
            return
        price = self.better.move.payment.total
        cost = f"for {plural(price, 'token')}" if price else "for free"
        other = f"only {theirs}" if theirs else "nothing"
        if self.played.move.payment:
            other += f" for {plural(self.played.move.payment.total, 'token')}"
        gain = f"{plural(ours, 'point')}{', with a noble,' * bool(self.better.move.noble)} {cost}"
        template = "{}: it scores {}. {} scores {}."
        yield Cause(
            "value",
            say(template, self.do_better, gain, self.doing_played, other),
            self.better.with_points(self.played.mover.points),
            broad=not self.played.bought,
            seat=self.mover.seat,
            values=(ours, theirs),
        )

    def _bonus(self) -> Iterator[Cause]:
        """The better move's bonus is of a colour that the mover's aims cost."""
        card, other = self.better.bought, self.played.bought
        if not card or (other and other.bonus == card.bonus):
            return
        helped = [
            self._card(aim)
            for aim in self._aims(self.better.mover, self.better)
            if self.mover.price(aim)[card.bonus]
            and not (other and self.mover.price(aim)[other.bonus])
        ]
        price = self.better.move.payment.total
        cost = f"it costs {plural(price, 'token')}" if price else "it is free"
        end = f"gives {other.bonus} instead" if other else "adds no bonus"
        uses = [phrase("makes {} cheaper", joined(helped[:n])) for n in (2, 1) if helped]
        template = "{}: {}, and its {} bonus {}. {} {}."
        sentences = [
            say(template, self.do_better, cost, card.bonus, use, self.doing_played, end)
            for use in uses or ([] if other else [phrase("is a discount for the rest of the game")])
        ]
        if sentences:
            bonuses = self.better.mover.bonuses - bonus_of(card)
            without = self.better.with_bonuses(bonuses + bonus_of(other) if other else bonuses)
            sentence, seat = first_that_fits(*sentences), self.mover.seat
            yield Cause("value", sentence, without, broad=not other, seat=seat)

    def _reserved_card(self) -> Iterator[Cause]:
        """The card that the better move reserves suits the mover."""
        card = self.taken
        if not card or self.better.bought or not (wanted := self._why_wanted(card)):
            return
        other, end = self.played.move, phrase("")
        if other.source == "deck":
            end = phrase(" A blind reserve may bring a card that is of no use.")
        elif other.action == "reserve" and other.card:
            short = self.played.mover.shortfall(other.card)
            if short > self.better.mover.shortfall(card):
                away = f"{plural(short, 'token')} short of that card"
                end = phrase(" {} leaves {} {}.", self.doing_played, self.name, away)
        start = phrase("{} so that no rival can take it.{}", self._imperative(self.better), wanted)
        yield Cause(
            "gamble" if other.source == "deck" else "nears",
            first_that_fits(say("{}{}", start, end), say("{}", start)),
            self.better.with_dull_card(card),
            self.played.with_dull_card(card),
            seat=self.mover.seat,
            prize=self._card(card),
        )

    def _tokens(self) -> Iterator[Cause]:
        """All the tokens in hand, which is the broadest difference."""
        better, played, seat = self.better, self.played, self.mover.seat
        ours, theirs = better.mover.tokens.total, played.mover.tokens.total
        cause = Cause(
            "waste",
            say(""),
            played=played.with_tokens(better.mover.tokens),
            broad=True,
            seat=seat,
            values=(ours, theirs),
            spots=(Spot("hand", "", seat),),
        )
        returned, price = played.move.returned.total, played.move.payment.total
        if returned and not better.move.returned:
            back = f"goes over the ten-token limit, so {returned} must go back"
            sentence = say("{} {}. {}.", self.doing_played, back, self._instead())
            lost = better.with_tokens(better.mover.tokens - _first_tokens(better.mover, returned))
            yield replace(cause, kind="full", sentence=sentence, better=lost, played=None)
        if ours > theirs and price > better.move.payment.total:
            template = "{} costs {}, and leaves {} with {}. {}, which leaves {}."
            parts = self.name, plural(theirs, "token"), self.do_better, str(ours)
            yield replace(cause, sentence=say(template, self.doing_played, self._deal(), *parts))
        elif ours > theirs >= self.mover.tokens.total:
            gained, other = (count - self.mover.tokens.total for count in (ours, theirs))
            template, card = "{}: that gains {}. {} gains {}{}.", played.move.card
            short = played.mover.shortfall(card) if card and not played.bought else 0
            far = f", and that card is still {short} tokens away" * (short > NEAR_TOKENS)
            gains = plural(gained, "token"), self.doing_played, f"only {other}" if other else "none"
            yield replace(cause, sentence=say(template, self.do_better, *gains, far))
        elif self.extra and self.forgone:
            cards = set(buyable_cards(better.board, better.mover))
            cards &= set(buyable_cards(played.board, played.mover))
            gaps = [played.mover.shortfall(card) - better.mover.shortfall(card) for card in cards]
            nearer, farther = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
            if nearer > farther:
                template = "{}: that leaves {} closer to {} in sight. {} is better for {}."
                counts = (
                    plural(nearer, "card"),
                    self.doing_played,
                    f"only {farther}" if farther else "none",
                )
                sentence = say(template, self.do_better, self.name, *counts)
                yield replace(cause, kind="holdings", sentence=sentence)

    def _deal(self) -> str:
        """What the other move pays, and what it scores."""
        price = plural(self.played.move.payment.total, "token")
        gain = self.played.mover.points - self.mover.points
        return f"{price} for {plural(gain, 'point') if gain else 'no points'}"


def _gains(player: Player, card: Card, outcome: Outcome, other: Outcome) -> bool:
    """Whether, played out, the player buys the card more often or sooner than after `other`."""
    chance = outcome.chance(card, player)
    sooner = other.turn_bought(card, player) - outcome.turn_bought(card, player)
    more_often = chance - other.chance(card, player) >= MIN_CHANCE_GAIN
    return more_often or (chance >= LIKELY_CHANCE and sooner >= MIN_TURNS_SOONER)


def _put_back(move: Parts) -> Gems:
    return move.payment + move.returned


def _first_tokens(player: Player, count: int) -> Gems:
    colours = [colour for colour, held in player.tokens.items() for _ in range(held)][:count]
    return Gems(**{colour: colours.count(colour) for colour in colours})
