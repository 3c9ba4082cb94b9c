"""Why one Splendor move beats another near the end: the count to the target, or a last gamble."""

from collections.abc import Iterator

from solver._games.explainer import Cause
from solver._games.sentences import Span, joined, phrase, say, seat_name
from solver._games.splendor.board import (
    Card,
    buyable_cards,
    face_up_cards,
    known_cards,
)
from solver._games.splendor.cards import CARD_NUMBERS
from solver._games.splendor.counterfactuals import Outcome
from solver._games.splendor.gems import in_words
from solver._games.splendor.move_pair import (
    HOPELESS,
    PROBE_NODES,
    WINNING,
    MovePair,
    first_that_fits,
)
from solver._games.splendor.prizes import (
    Finish,
    face_words,
    fastest_finishes,
    is_faster,
    noble_with,
)
from solver._text import listing

_WHEN = {1: "next turn", 2: "in two turns"}


class EndgameCauses(MovePair):
    def __iter__(self) -> Iterator[Cause]:
        yield from self._last_chance()
        yield from self._game_ending()
        if self.game_goes_on:
            yield from self._rival_finish()
            yield from self._own_finish()
            yield from self._second_finish()

    def _last_chance(self) -> Iterator[Cause]:
        """A blind reserve, where the other move is as good as lost and a few cards would win."""
        better, played, level = self.better.option, self.played.option, self.better.move.level
        leader = max(self.rivals, key=lambda rival: rival.points)
        if self.better.move.source != "deck" or not level or played.win > HOPELESS:
            return
        unseen = self.game.unseen_cards(better.after, level)
        outs = []
        for card in unseen:
            drawn = self.game.rules.after_draw(better.after, CARD_NUMBERS[card.name])
            outs += [card] * (self.win_chance(drawn, PROBE_NODES) >= WINNING)
        if not outs or not better.win / 2 <= len(outs) / len(unseen) < WINNING:
            return
        which = f"{len(outs)} of the {len(unseen)} unseen cards would do"
        named = listing((f"the {face_words(c)} costing {in_words(c.cost)}" for c in outs), "or")
        nobles = {noble_with(self.board.nobles, self.mover, card) for card in outs}
        if len(nobles) == len({card.bonus for card in outs}) == 1 and (noble := nobles.pop()):
            why = phrase(", as a {} bonus brings {}", outs[0].bonus, self._noble(noble))
        else:
            why = []
        gamble = phrase("Only luck can help, so reserve blind from level {}: ", str(level))
        start: list[Span] = []
        finishes = fastest_finishes(self.played.board, leader)
        if finishes and leader.points < self.board.target:
            count = f"{finishes[0].points} points {_WHEN[finishes[0].turns]}"
            start = phrase("{} can reach {}. ", seat_name(leader.seat), count)
        sentence = first_that_fits(
            say("{}{}{}, {}.", start, gamble, which, named),
            say("{}{}{}{}.", start, gamble, which, why),
            say("{}{}{}.", start, gamble, which),
        )
        hint = say("Only luck can help, and {}.", which)
        yield Cause("gamble", sentence, seat=self.mover.seat, hint=hint)

    def _game_ending(self) -> Iterator[Cause]:
        """One of the moves reaches the target, or is the mover's last."""
        better, played, target = self.better, self.played, self.board.target
        ours, theirs, seat = better.mover.points, played.mover.points, self.mover.seat
        ending = played.board.last_round or played.board.winners
        if ending and (overtaking := self._overtaking(played)):
            if not (better.board.last_round or better.board.winners):
                template = "{} makes {} points and ends the game too soon: {}."
                sentence = say(template, self.doing_played, str(theirs), overtaking)
                yield Cause("count", sentence, seat=seat, values=(ours, theirs))
            elif ours > theirs and not self._overtaking(better):
                template = "{}, which makes {} points. {} leaves {} on {}, and {}."
                parts = self.doing_played, self.name, str(theirs), overtaking
                sentence = say(template, self.do_better, str(ours), *parts)
                yield Cause("count", sentence, seat=seat, values=(ours, theirs))
        if ours >= target and ours > theirs:
            wins = better.option.proven == "win"
            total = f"{self.mover.points} + {ours - self.mover.points} = {ours}"
            visit = phrase("with {}, ", self._noble(better.move.noble)) if better.move.noble else []
            result = ", which wins" if wins else ""
            template = "{}: {}{}{}. {} leaves {} on {}."
            other = self.doing_played, self.name, str(theirs)
            sentence = say(template, self.do_better, visit, total, result, *other)
            hint = say("It takes {} to {} points{}.", self.name, str(ours), result)
            without = None if wins else better.with_points(theirs)
            yield Cause("count", sentence, without, seat=seat, values=(ours, theirs), hint=hint)

    def _overtaking(self, outcome: Outcome) -> list[Span]:
        """How a rival beats the mover, in a game that ends this round; empty if none can."""
        mover = outcome.mover
        for rival in self.rivals:
            ends: list[tuple[int, int, Card | None]] = [(rival.points, rival.bonuses.total, None)]
            for card in buyable_cards(outcome.board, rival) if rival.seat > mover.seat else ():
                if not rival.shortfall(card):
                    noble = noble_with(outcome.board.nobles, rival, card)
                    points = rival.points + card.points + (noble.points if noble else 0)
                    ends.append((points, rival.bonuses.total + 1, card))
            for points, cards, purchase in ends:
                if (points, -cards) > (mover.points, -mover.bonuses.total):
                    name = seat_name(rival.seat)
                    tie = ", winning the tie with fewer cards" * (points == mover.points)
                    if purchase is None:
                        return phrase("{} has {}{}", name, str(points), tie)
                    card_name = self._card(purchase)
                    return phrase("{} can still buy {} for {}{}", name, card_name, str(points), tie)
        return []

    def _rival_finish(self) -> Iterator[Cause]:
        """The better move takes a card that a rival's fastest way to the target needs."""
        if not self.taken or self.board.last_round:
            return
        for rival in self.rivals:
            finishes = fastest_finishes(self.played.board, rival)
            if not finishes or any(self.taken not in finish.cards for finish in finishes):
                continue
            if not is_faster(finishes, fastest_finishes(self.better.board, rival)):
                continue
            finish, name = finishes[0], seat_name(rival.seat)
            do_first = f"{self.better.move.action.capitalize()} it"
            if len(finish.cards) > 1:
                do_first = f"{self.better.move.action.capitalize()} the {face_words(self.taken)}"
            count = phrase(
                "{} has {}, and can reach {}", name, str(rival.points), self._count(finish)
            )
            hint = say("It takes a card that {} needs to reach {}.", name, str(finish.points))
            sentence = first_that_fits(
                say("{}. {} first.", count, do_first),
                say("{}: {} needs it to reach {}.", self.do_better, name, str(finish.points)),
            )
            proven = finish.turns == 1 and self.played.option.proven == "loss"
            without = None if proven else self.played.with_dull_card(self.taken)
            prize = self._card(self.taken)
            yield Cause("count", sentence, None, without, seat=rival.seat, prize=prize, hint=hint)

    def _own_finish(self) -> Iterator[Cause]:
        """The better move gives the mover a faster way to the target, or a safer one."""
        better, played, seat = self.better, self.played, self.mover.seat
        if better.board.last_round or played.board.last_round:
            return
        finishes = fastest_finishes(better.board, better.mover)
        if not finishes:
            return
        others = fastest_finishes(played.board, played.mover)
        hand = known_cards(better.mover)
        finish = max(finishes, key=lambda each: sum(card in hand for card in each.cards))
        last, total = finish.cards[-1], str(finish.points)
        hint = say("It sets {} up to reach {} with {}.", self.name, total, self._card(last))
        if is_faster(finishes, others):
            start = phrase("{}: {} can then reach", self.do_better, self.name)
            other = phrase("{} leaves no finish that fast in sight", self.doing_played)
            sentence = first_that_fits(
                *(
                    say("{} {}. {}.", start, count, slower)
                    for count in (self._count(finish), f"{total} points {_WHEN[finish.turns]}")
                    for slower in (other, "The other move is slower")
                )
            )
            without = better.with_dull_card(last), played.with_dull_card(last)
            yield Cause("count", sentence, *without, seat=seat, hint=hint)
        elif is_faster(others, finishes):
            return
        elif (
            self.taken
            and better.bought
            and all(self.taken in other.cards for other in others)
            and all(card in hand for card in finish.cards)
            and (rival := self._rival_taking(self.taken))
        ):
            gains = [better.mover.points - self.mover.points]
            gains += [card.points for card in finish.cards] + [n.points for n in finish.nobles]
            terms = " + ".join(str(points) for points in (self.mover.points, *gains) if points)
            template = "{} first, before {} takes it. {} is safe in hand: {} = {}."
            parts = self.do_better, seat_name(rival.seat), self._card(last), terms, total
            if safe := played.with_card_in_hand(self.taken):
                prize = self._card(self.taken)
                sentence = say(template, *parts)
                yield Cause("race", sentence, None, safe, seat=seat, prize=prize, hint=hint)

    def _second_finish(self) -> Iterator[Cause]:
        """After the other move one reserve would block the mover's finish, and here none would."""
        better, played = self.better, self.played
        finishes = fastest_finishes(better.board, better.mover)
        others = fastest_finishes(played.board, played.mover)
        if not others or is_faster(others, finishes) or played.board.last_round:
            return
        face_up = face_up_cards(self.board)
        needed = [card for card in face_up if all(card in other.cards for other in others)]
        if not needed or any(all(card in each.cards for each in finishes) for card in face_up):
            return
        spare = next(each for each in finishes if needed[0] not in each.cards)
        key = next((card for card in spare.cards if card in face_up), spare.cards[0])
        start = phrase(
            "{}: {} can then reach {}", self.do_better, self.name, str(self.board.target)
        )
        prize, end = self._card(needed[0]), "which a rival can take away"
        sentence = first_that_fits(
            say(
                "{} with {} too. {} relies on {}, {}.",
                *(start, self._card(key), self.doing_played, prize, end),
            ),
            say("{} in another way. The other move relies on {}, {}.", start, prize, end),
        )
        hint = say("It gives {} a way to finish that no one reserve can block.", self.name)
        without = better.with_dull_card(key), played.with_dull_card(key)
        yield Cause("count", sentence, *without, seat=self.mover.seat, prize=prize, hint=hint)

    def _count(self, finish: Finish) -> list[Span]:
        """Such as "15 points in two turns with the 1-point card and then the 4-point card"."""
        cards = joined(map(self._card, finish.cards), last=" and then ")
        how = "by collecting tokens and then buying" if finish.collects else "with"
        nobles = ("", ", plus a noble", ", plus two nobles")[len(finish.nobles)]
        template = "{} points {} {} {}{}"
        return phrase(template, str(finish.points), _WHEN[finish.turns], how, cards, nobles)
