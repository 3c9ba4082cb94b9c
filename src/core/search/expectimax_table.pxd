# The transposition table. Besides results it keeps what the evaluator said, since asking again
# costs more than all the rest of a node.
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

cdef enum:
    RANKED = 17  # steps whose prior is kept; it makes a two-seat entry 64 bytes

# The likeliest steps, as places in the rules' own list, so that a clash of keys can never lead
# to an illegal step. A surprise is -log(prior), in units of depth.
cdef struct Ranking:
    uint8_t count
    uint8_t places[RANKED]
    uint8_t surprises[RANKED]

# Two vectors of shares follow each entry: the evaluator's, then the search's.
cdef struct Entry:
    uint64_t key
    int16_t depth
    uint8_t bound  # with two seats, on the first seat's share
    uint8_t best  # 1 + the best step's place, or 0
    Ranking ranking

cdef struct Table:
    char* entries
    uint64_t pairs  # a key may sit in either entry of one pair
    int seats


cdef inline size_t entry_size(int seats) noexcept nogil:
    return sizeof(Entry) + 2 * seats * sizeof(float)


cdef inline float* judged(Entry* entry) noexcept nogil:
    return <float*>(entry + 1)


cdef inline float* searched(const Table* table, Entry* entry) noexcept nogil:
    return judged(entry) + table.seats


cdef inline Entry* entry_at(const Table* table, uint64_t key, int way) noexcept nogil:
    cdef uint64_t pair = ((key >> 32) * table.pairs) >> 32
    return <Entry*>(table.entries + (2 * pair + way) * entry_size(table.seats))


cdef inline Entry* find(const Table* table, uint64_t key) noexcept nogil:
    cdef Entry* entry = entry_at(table, key, 0)
    if entry.key != key:
        entry = entry_at(table, key, 1)
    return entry if entry.key == key else NULL


cdef inline Entry* admit(const Table* table, uint64_t key) noexcept nogil:
    """A blank entry for a new key, in place of the one that took less work."""
    cdef Entry* entry = entry_at(table, key, 0)
    cdef Entry* other = entry_at(table, key, 1)
    if entry.key and (other.key == 0 or other.depth < entry.depth):
        entry = other
    memset(entry, 0, sizeof(Entry))
    entry.key = key
    return entry
