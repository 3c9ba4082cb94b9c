# Splendor's handwritten evaluation, for the greedy player and for search without a network.
from solver._core.bits cimport Counts, count, lacking, lowest_bit, total
from solver._core.games.splendor.state cimport (
    GOLD, HAND, NO_CARD, SLOTS, TOKEN_LIMIT, Box, Table, card_at, gems, hand_size, in_mid_turn,
    points, shortfall, top_score, wealth
)


cdef inline void hand_formula(const Box* box, const Table* table, float* logits) noexcept nogil:
    """Scores each seat by its points, cards, tokens, best card in reach and nearness to nobles.

    `early` falls from 1 to 0 as the leader nears the target. Cards then count for less, and
    differences between the seats for more.
    """
    cdef float early = max(1 - <float>top_score(box, table) / box.target, 0), score, prospect
    cdef int seat, gold, place, card, nobles, missing
    cdef int waiting = (table.turn + in_mid_turn(table)) % box.seats  # the next to take an action
    cdef Counts means
    for seat in range(box.seats):
        gold, means, prospect = count(table.tokens[seat], GOLD), wealth(table, seat), 0
        score = points(table, seat) + total(gems(table.bonuses[seat])) * (0.15 + 0.85 * early)
        score += 0.14 * min(total(table.tokens[seat]), TOKEN_LIMIT) + 0.06 * gold
        score -= 0.25 * hand_size(table, seat)
        for place in range(SLOTS + HAND):
            card = card_at(table, seat, place)
            if card != NO_CARD:
                missing = shortfall(box.cost[card], means, gold)
                prospect = max(prospect, (box.points[card] + early) / (2.5 + missing))
        nobles = table.nobles
        while nobles:
            missing = total(lacking(box.nobles[lowest_bit(nobles)], table.bonuses[seat]))
            nobles &= nobles - 1
            score += 2.0 / (1 + missing)
        # A seat that has yet to play this round is half a turn behind in the count.
        logits[seat] = (score + prospect + 0.4 * (seat >= waiting)) * (0.8 - 0.5 * early)
