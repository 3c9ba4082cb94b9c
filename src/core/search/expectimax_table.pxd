# The transposition table. It also caches the evaluator's value and priors, since an evaluation
# costs more than all the rest of a node.
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

cdef enum:
    MAX_RANKED = 17  # steps whose prior is kept; it makes a two-seat entry 64 bytes

# The steps with the highest priors, as indices into the rules' list of steps, so that a hash
# collision can never produce an illegal step. A surprise is -log(prior), in units of depth.
cdef struct Ranking:
    uint8_t count
    uint8_t indices[MAX_RANKED]
    uint8_t surprises[MAX_RANKED]

# Two vectors of shares follow each entry: the evaluator's, then the search's.
cdef struct Entry:
    uint64_t key
    int16_t depth
    uint8_t bound  # with two seats, on the first seat's share
    uint8_t best  # 1 + the best step's index, or 0
    Ranking ranking

cdef struct Table:
    char* entries
    uint64_t pairs  # two-way set associative: a key may be in either entry of its pair
    int seats


cdef inline size_t entry_size(int seats) noexcept nogil:
    return sizeof(Entry) + 2 * seats * sizeof(float)


cdef inline float* static_shares(Entry* entry) noexcept nogil:
    return <float*>(entry + 1)


cdef inline float* search_shares(const Table* table, Entry* entry) noexcept nogil:
    return static_shares(entry) + table.seats


cdef inline Entry* entry_at(const Table* table, uint64_t key, int way) noexcept nogil:
    cdef uint64_t pair = ((key >> 32) * table.pairs) >> 32
    return <Entry*>(table.entries + (2 * pair + way) * entry_size(table.seats))


cdef inline Entry* probe(const Table* table, uint64_t key) noexcept nogil:
    cdef Entry* entry = entry_at(table, key, 0)
    if entry.key != key:
        entry = entry_at(table, key, 1)
    return entry if entry.key == key else NULL


cdef inline Entry* replace_entry(const Table* table, uint64_t key) noexcept nogil:
    """Makes a blank entry for a new key, replacing the shallower entry of its pair."""
    cdef Entry* entry = entry_at(table, key, 0)
    cdef Entry* other = entry_at(table, key, 1)
    if entry.key and (other.key == 0 or other.depth < entry.depth):
        entry = other
    memset(entry, 0, sizeof(Entry))
    entry.key = key
    return entry
