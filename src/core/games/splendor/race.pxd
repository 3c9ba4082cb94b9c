# Splendor: what the network sees of the seats' plans against each other.
from solver._core.bits cimport count
from solver._core.games.blocks cimport Block, add_block, cell3, cell4, cells3, cells4
from solver._core.games.splendor.distances cimport clamp, keep_nobles, seat_after
from solver._core.games.splendor.plans cimport HORIZON, NEAR, NEVER, Outlook
from solver._core.games.splendor.state cimport HAND, MARKET, Box, Table, hand_size, in_mid_turn
from solver._core.lanes cimport (
    Lanes, Wide, beyond, capped, equal, keep, larger, masked, nonzero, smaller, splat, true_lanes,
    unless, within
)
from solver._core.rules cimport Feature

# Two seats have only the first two.
cdef struct RaceBlocks:
    Block blocked, finish, standing, suitor, claim

# For each card or noble, the seat that is soonest there, and the fewest and next fewest turns.
cdef struct Ranking:
    Lanes leader, best, second


cdef inline int lay_out_duel(list blocks, RaceBlocks* at) except -1:
    # Seat, the rival can reserve, turns to win, and without the key card.
    at.blocked = add_block(blocks, "blocked", (2, 2, NEVER, NEVER + 1))
    # The mover's seat, its turns to win, the rival's.
    at.finish = add_block(blocks, "finish", (2, NEVER + 1, NEVER + 1))
    return 0


cdef inline int lay_out_race(list blocks, RaceBlocks* at) except -1:
    """The first axis is the seat, counted from the mover."""
    # Who can take the key card, turns to win, and without it.
    at.blocked = add_block(blocks, "multi_blocked", (4, 4, NEVER, NEVER + 1))
    # Has played this round, turns to win, the soonest rival's rounds.
    at.finish = add_block(blocks, "multi_finish", (4, 2, NEVER + 1, NEVER))
    at.standing = add_block(blocks, "standing", (4, NEVER, 13))  # rounds left, the lead by then
    # The first seat to a noble: its turns, its lead in turns.
    at.suitor = add_block(blocks, "suitor", (4, 9, 5))
    # The first seat to a card: the points, its turns, its lead in turns.
    at.claim = add_block(blocks, "claim", (4, 6, NEAR + 1, 3))
    return 0


cdef inline Feature* duel_features(
    const RaceBlocks* at, const Table* table, const Outlook* outlooks, Feature* out
) noexcept nogil:
    cdef int after, finish, room
    for after in range(2):
        finish, room = outlooks[after].finish, hand_size(table, table.turn ^ after ^ 1) < HAND
        if 0 < finish < NEVER:
            out[0] = cell4(at.blocked, after, room, finish, outlooks[after].slowest)
            out += 1
    out[0] = cell3(at.finish, table.turn, outlooks[0].finish, outlooks[1].finish)
    return out + 1


cdef inline int blockers(
    const Box* box, const Table* table, const Outlook* outlooks, int after
) noexcept nogil:
    """Who can take a seat's key card first: nobody, one by reserving, several so, or a buyer."""
    cdef int first = in_mid_turn(table), found = 0, i, rival
    for i in range(first, first + box.seats if outlooks[after].keys else 0):
        rival = i if i < box.seats else 0
        if rival == after:
            if outlooks[after].finish == 1:
                break
        elif true_lanes(within(outlooks[rival].turns, 0)) & outlooks[after].keys:
            return 3
        else:
            found += hand_size(table, seat_after(box, table, rival)) < HAND
    return min(found, 2)


cdef inline Feature* finish_features(
    const Box* box, const RaceBlocks* at, const Table* table, const Outlook* outlooks, Feature* out
) noexcept nogil:
    """Rounds count from 1 for this one, since a round is always played out."""
    cdef int played[4]
    cdef int rounds[4]
    cdef int scores[4]
    cdef int last = NEVER, after, rival, soonest, best, finish
    for after in range(box.seats):
        played[after] = seat_after(box, table, after) < table.turn + in_mid_turn(table)
        rounds[after] = clamp(outlooks[after].finish + played[after], 1, NEVER)
        last = min(last, rounds[after])
    for after in range(box.seats):
        scores[after] = count(outlooks[after].scores, min(last - played[after], HORIZON))
    for after in range(box.seats):
        soonest, best, finish = NEVER, 0, outlooks[after].finish
        for rival in range(box.seats):
            if rival != after:
                soonest, best = min(soonest, rounds[rival]), max(best, scores[rival])
        out[0] = cell4(at.finish, after, played[after], finish, soonest - 1)
        out[1] = cell3(at.standing, after, last - 1, clamp(scores[after] - best + 6, 0, 12))
        out += 2
        if 0 < finish < NEVER:
            rival = blockers(box, table, outlooks, after)
            out[0] = cell4(at.blocked, after, rival, finish, outlooks[after].slowest)
            out += 1
    return out


cdef inline void enter(Ranking* ranking, int after, Lanes turns) noexcept nogil:
    """A seat that enters later loses a tie."""
    cdef Lanes behind = equal(beyond(ranking.best, turns), splat(0))
    ranking.leader = larger(masked(behind, ranking.leader), unless(behind, splat(after)))
    ranking.second = smaller(ranking.second, larger(ranking.best, turns))
    ranking.best = smaller(ranking.best, turns)


cdef inline Feature* prize_features(
    const Box* box, const RaceBlocks* at, const Table* table, const Outlook* outlooks, Lanes worth,
    Feature* out,
) noexcept nogil:
    """Who is first to each noble and scoring card, and by how far."""
    cdef Ranking cards = Ranking(splat(0), splat(255), splat(255)), nobles = cards
    cdef int first = in_mid_turn(table), after, i
    for i in range(first, first + box.seats):
        after = i if i < box.seats else 0
        enter(&cards, after, outlooks[after].turns)
        enter(&nobles, after, outlooks[after].courting)
    cdef Lanes lead = capped(beyond(nobles.second, nobles.best), 4)
    cdef Wide cells = cells3(at.suitor, nobles.leader, nobles.best, lead)
    out = keep_nobles(box, out, cells, true_lanes(within(nobles.best, 8)) & table.nobles)
    lead = capped(beyond(cards.second, cards.best), 2)
    cells = cells4(at.claim, cards.leader, worth, cards.best, lead)
    return keep(out, cells, nonzero(masked(within(cards.best, NEAR), worth)) & MARKET)


cdef inline Feature* race_features(
    const Box* box, const RaceBlocks* at, const Table* table, const Outlook* outlooks, Lanes worth,
    Feature* out,
) noexcept nogil:
    """At most 29: three for each seat, and one for each noble and market card."""
    if box.seats == 2:
        return duel_features(at, table, outlooks, out)
    out = finish_features(box, at, table, outlooks, out)
    return prize_features(box, at, table, outlooks, worth, out)
