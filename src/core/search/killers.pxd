# Killer moves for MCTS. A good step with a low prior would have to be found again under every draw.
# So once it is best after some line of decisions, its prior is raised wherever that line recurs.
from libc.math cimport sqrtf
from libc.stdint cimport uint16_t, uint64_t

from solver._core.rules cimport Step
from solver._core.search.tree cimport Arena, Edge, Node, children_of, edges_of

cdef enum:
    KILLER_SLOTS = 4096
    KILLER_VISITS = 8  # a node needs this many before its best step is trusted

# Each slot holds a line's hash, with a step in place of its low 16 bits.
cdef struct Killers:
    uint64_t slots[KILLER_SLOTS]


cdef inline uint64_t* slot_of(Killers* killers, uint64_t line) noexcept nogil:
    return &killers.slots[(line >> 16) % KILLER_SLOTS]


cdef inline void boost_killer(
    Killers* killers, uint64_t line, const Arena* arena, Node* node, uint16_t prior
) noexcept nogil:
    """Gives the line's killer at least this prior, if the node has that step."""
    cdef uint64_t slot = slot_of(killers, line)[0]
    cdef Edge* edges = edges_of(arena, node)
    cdef Edge* edge
    cdef int i
    for i in range(node.count if (slot ^ line) >> 16 == 0 else 0):
        if edges[i].step == <Step>slot:
            edge = &children_of(arena, node)[i].edge if i < node.tried else &edges[i]
            edge.prior = max(edge.prior, prior)
            if i > node.tried and edge.prior > edges[node.tried].prior:
                edges[i], edges[node.tried] = edges[node.tried], edges[i]
            return


cdef inline void store_killer(
    Killers* killers, uint64_t line, const Arena* arena, const Node* node, uint16_t prior
) noexcept nogil:
    """Stores the node's best step as the line's killer, unless its prior is already higher."""
    cdef const Node* children = children_of(arena, node)
    cdef const Node* best = NULL
    cdef float score, best_score = -9
    cdef int i
    for i in range(node.tried if node.visits >= KILLER_VISITS else 0):
        score = children[i].mean - <float>0.15 / sqrtf(children[i].visits)
        if score > best_score:
            best, best_score = &children[i], score
    if best and best.edge.prior <= prior:
        slot_of(killers, line)[0] = line >> 16 << 16 | best.edge.step
