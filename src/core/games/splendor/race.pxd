# Splendor's network features that compare the seats' plans: who wins first, and who can block it.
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

# Two-seat games use only `blocked` and `finish`.
cdef struct RaceBlocks:
    Block blocked, finish, standing, suitor, claim

# For each card or noble, the seat that is soonest there, and the fewest and next fewest turns.
cdef struct Ranking:
    Lanes leader, best, second


cdef inline int lay_out_two_seat_race(list blocks, RaceBlocks* layout) except -1:
    # Seat, the rival has room to reserve, turns to win, turns to win without the key card.
    layout.blocked = add_block(blocks, "blocked", (2, 2, NEVER, NEVER + 1))
    # The mover's seat, its turns to win, the rival's turns to win.
    layout.finish = add_block(blocks, "finish", (2, NEVER + 1, NEVER + 1))
    return 0


cdef inline int lay_out_race(list blocks, RaceBlocks* layout) except -1:
    """The first axis is the seat, counted from the mover. Each comment names the other axes."""
    # Who can take the key card (see blockers()), turns to win, turns to win without that card.
    layout.blocked = add_block(blocks, "multi_blocked", (4, 4, NEVER, NEVER + 1))
    # Has played this round, turns to win, the rounds in which the soonest rival can win.
    layout.finish = add_block(blocks, "multi_finish", (4, 2, NEVER + 1, NEVER))
    # Rounds until anyone can win, the seat's lead in points by then.
    layout.standing = add_block(blocks, "standing", (4, NEVER, 13))
    # Each noble, for the seat that gets there first: its turns, its lead in turns.
    layout.suitor = add_block(blocks, "suitor", (4, 9, 5))
    # Each scoring card, for the seat that gets there first: points, its turns, its lead in turns.
    layout.claim = add_block(blocks, "claim", (4, 6, NEAR + 1, 3))
    return 0


cdef inline Feature* two_seat_features(
    const RaceBlocks* layout, const Table* table, const Outlook* outlooks, Feature* out
) noexcept nogil:
    cdef int offset, finish, room
    for offset in range(2):
        finish, room = outlooks[offset].finish, hand_size(table, table.turn ^ offset ^ 1) < HAND
        if 0 < finish < NEVER:
            out[0] = cell4(layout.blocked, offset, room, finish, outlooks[offset].blocked_finish)
            out += 1
    out[0] = cell3(layout.finish, table.turn, outlooks[0].finish, outlooks[1].finish)
    return out + 1


cdef inline int blockers(
    const Box* box, const Table* table, const Outlook* outlooks, int offset
) noexcept nogil:
    """Who can take a seat's key card first.

    0 is nobody, 1 is one rival by reserving, 2 is several by reserving, and 3 is a buyer.
    """
    cdef int first = in_mid_turn(table), found = 0, i, rival
    for i in range(first, first + box.seats if outlooks[offset].key_cards else 0):
        rival = i if i < box.seats else 0
        if rival == offset:
            if outlooks[offset].finish == 1:
                break
        elif true_lanes(within(outlooks[rival].turns, 0)) & outlooks[offset].key_cards:
            return 3
        else:
            found += hand_size(table, seat_after(box, table, rival)) < HAND
    return min(found, 2)


cdef inline Feature* finish_features(
    const Box* box, const RaceBlocks* layout, const Table* table, const Outlook* outlooks,
    Feature* out
) noexcept nogil:
    """Compares wins in rounds, since the last round is played out. This round is round 1."""
    cdef int played[4]
    cdef int rounds[4]
    cdef int scores[4]
    cdef int last = NEVER, offset, rival, soonest, best, finish
    for offset in range(box.seats):
        played[offset] = seat_after(box, table, offset) < table.turn + in_mid_turn(table)
        rounds[offset] = clamp(outlooks[offset].finish + played[offset], 1, NEVER)
        last = min(last, rounds[offset])
    for offset in range(box.seats):
        scores[offset] = count(outlooks[offset].scores, min(last - played[offset], HORIZON))
    for offset in range(box.seats):
        soonest, best, finish = NEVER, 0, outlooks[offset].finish
        for rival in range(box.seats):
            if rival != offset:
                soonest, best = min(soonest, rounds[rival]), max(best, scores[rival])
        out[0] = cell4(layout.finish, offset, played[offset], finish, soonest - 1)
        out[1] = cell3(layout.standing, offset, last - 1, clamp(scores[offset] - best + 6, 0, 12))
        out += 2
        if 0 < finish < NEVER:
            rival = blockers(box, table, outlooks, offset)
            out[0] = cell4(layout.blocked, offset, rival, finish, outlooks[offset].blocked_finish)
            out += 1
    return out


cdef inline void rank_seat(Ranking* ranking, int offset, Lanes turns) noexcept nogil:
    """Adds a seat's turns to the ranking. Seats are added in turn order; a later one loses ties."""
    cdef Lanes behind = equal(beyond(ranking.best, turns), splat(0))
    ranking.leader = larger(masked(behind, ranking.leader), unless(behind, splat(offset)))
    ranking.second = smaller(ranking.second, larger(ranking.best, turns))
    ranking.best = smaller(ranking.best, turns)


cdef inline Feature* prize_features(
    const Box* box, const RaceBlocks* layout, const Table* table, const Outlook* outlooks,
    Lanes worth,
    Feature* out,
) noexcept nogil:
    """Who is first to each noble and scoring card, and by how far."""
    cdef Ranking cards = Ranking(splat(0), splat(255), splat(255)), nobles = cards
    cdef int first = in_mid_turn(table), offset, i
    for i in range(first, first + box.seats):
        offset = i if i < box.seats else 0
        rank_seat(&cards, offset, outlooks[offset].turns)
        rank_seat(&nobles, offset, outlooks[offset].noble_turns)
    cdef Lanes lead = capped(beyond(nobles.second, nobles.best), 4)
    cdef Wide cells = cells3(layout.suitor, nobles.leader, nobles.best, lead)
    out = keep_nobles(box, out, cells, true_lanes(within(nobles.best, 8)) & table.nobles)
    lead = capped(beyond(cards.second, cards.best), 2)
    cells = cells4(layout.claim, cards.leader, worth, cards.best, lead)
    return keep(out, cells, nonzero(masked(within(cards.best, NEAR), worth)) & MARKET)


cdef inline Feature* race_features(
    const Box* box, const RaceBlocks* layout, const Table* table, const Outlook* outlooks,
    Lanes worth,
    Feature* out,
) noexcept nogil:
    """At most 29: three for each seat, and one for each noble and market card."""
    if box.seats == 2:
        return two_seat_features(layout, table, outlooks, out)
    out = finish_features(box, layout, table, outlooks, out)
    return prize_features(box, layout, table, outlooks, worth, out)
