# The nodes of a Monte Carlo search tree, stored in an arena: one block of memory that never grows.
#
# A "share" is a seat's expected share of the win, from 0 to 1. A node's "actor" is the seat (or
# chance) that picks the next step there, and its "chooser" is the actor of its parent.
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from solver._core.rules cimport Step

cdef enum:
    PRIOR_ONE = 65535  # priors are stored in 16-bit fixed point
    # A Node.count that marks a hidden-information node, whose actor cannot see all of the state.
    # Its first child is the root of a separate search of the actor's own view. The other children
    # are that search's steps, in the same order, played on the true state.
    HIDDEN_INFO = 255

# A step and its prior, in 4 bytes. Most steps are never visited, so they never need a Node.
cdef struct Edge:
    Step step
    uint16_t prior

cdef struct Node:
    double mean  # the chooser's mean share; below a chance node, the outcome's luck instead
    uint32_t visits
    # The actor's mean share; at a chance node, the searching seat's first evaluation.
    float actor_value
    uint32_t edges  # an offset in the arena, or 0 until the node is expanded
    # The offset of the Nodes for the first `tried` edges, which are contiguous for cache locality.
    # Until the node is expanded, it is the offset of the evaluator's PolicyInput, or 0.
    uint32_t children
    Edge edge  # the step that leads here
    uint8_t count  # edges
    uint8_t tried  # edges that have a child Node
    int8_t actor
    # 0 if unsolved; 1 + the seat that is sure to win alone; 1 + seats if nobody wins.
    uint8_t solved

# A bump allocator. Offsets count 8-byte words. Offset 0 is never allocated, so it means "none".
cdef struct Arena:
    uint64_t* words
    size_t used, size


cdef inline Edge* edges_of(const Arena* arena, const Node* node) noexcept nogil:
    return <Edge*>(arena.words + node.edges)


cdef inline Node* children_of(const Arena* arena, const Node* node) noexcept nogil:
    return <Node*>(arena.words + node.children)


cdef inline size_t edge_words(int count) noexcept nogil:
    return (count + 1) >> 1


cdef inline size_t child_words(int tried) noexcept nogil:
    """The size of a child array, whose capacity doubles as children are added."""
    cdef size_t capacity = tried > 0
    while <int>capacity < tried:
        capacity *= 2
    return capacity * (sizeof(Node) // 8)


cdef inline uint32_t arena_alloc(Arena* arena, size_t words) noexcept nogil:
    arena.used += words
    return arena.used - words


cdef inline Node* add_child(Arena* arena, Node* node) noexcept nogil:
    """Creates the child for the first untried edge. This may move the node's other children."""
    cdef Node* old = children_of(arena, node)
    cdef Node* child
    if node.tried & (node.tried - 1) == 0:
        node.children = arena_alloc(arena, child_words(node.tried + 1))
        memcpy(children_of(arena, node), old, node.tried * sizeof(Node))
    child = children_of(arena, node) + node.tried
    memset(child, 0, sizeof(Node))
    child.edge = edges_of(arena, node)[node.tried]
    node.tried += 1
    return child


cdef inline size_t subtree_words(
    const Arena* arena, const Node* node, uint32_t min_visits
) noexcept nogil:
    """The words that copy_subtree() would allocate."""
    cdef size_t words
    cdef int i
    if node.edges == 0 or node.visits < min_visits:
        return 0
    words = edge_words(node.count) + child_words(node.tried)
    for i in range(node.tried):
        words += subtree_words(arena, children_of(arena, node) + i, min_visits)
    return words


cdef inline void copy_subtree(
    const Arena* arena, Arena* to, Node* node, uint32_t min_visits
) noexcept nogil:
    """Copies a subtree to another arena. A node below `min_visits` becomes a leaf again."""
    cdef const Edge* edges = edges_of(arena, node)
    cdef const Node* children = children_of(arena, node)
    cdef int i
    if node.edges == 0 or node.visits < min_visits:
        node.edges = node.children = node.tried = 0
        return
    node.edges = arena_alloc(to, edge_words(node.count))
    node.children = arena_alloc(to, child_words(node.tried))
    memcpy(edges_of(to, node), edges, node.count * sizeof(Edge))
    memcpy(children_of(to, node), children, node.tried * sizeof(Node))
    for i in range(node.tried):
        copy_subtree(arena, to, children_of(to, node) + i, min_visits)
