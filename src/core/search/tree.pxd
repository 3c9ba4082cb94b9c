# The nodes of a Monte Carlo search tree, in one block of memory that never grows.
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from solver._core.rules cimport Step

cdef enum:
    CERTAIN = 65535  # a prior of 1
    # As a count: the actor cannot know all of this state. The first child is then a search of its
    # view, and the others are that search's steps, in its order, played on the true state.
    BLIND = 255

# A step that may be tried, at 4 bytes. Most never are, so they never cost a Node.
cdef struct Edge:
    Step step
    uint16_t prior

cdef struct Node:
    double mean  # the share of the seat that chose this step; for a draw, its luck
    uint32_t visits
    float own  # the share of the seat that acts here; before a draw, the searcher's at first sight
    uint32_t edges  # a place in the arena, or 0 until the node is expanded
    # The first `tried` edges as Nodes, side by side for the cache's sake. Until the node is
    # expanded, the place of the evaluator's Summary, or 0.
    uint32_t children
    Edge edge
    uint8_t count
    uint8_t tried
    int8_t actor
    uint8_t solved  # 1 + the seat sure to win alone; 1 + seats if nobody is; else 0

# Places count 8-byte words, and place 0 is never given out.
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
    """Room for children doubles as they are tried."""
    cdef size_t room = tried > 0
    while <int>room < tried:
        room *= 2
    return room * (sizeof(Node) // 8)


cdef inline uint32_t claim(Arena* arena, size_t words) noexcept nogil:
    arena.used += words
    return arena.used - words


cdef inline Node* add_child(Arena* arena, Node* node) noexcept nogil:
    """Makes a Node of the first edge not yet tried."""
    cdef Node* old = children_of(arena, node)
    cdef Node* child
    if node.tried & (node.tried - 1) == 0:
        node.children = claim(arena, child_words(node.tried + 1))
        memcpy(children_of(arena, node), old, node.tried * sizeof(Node))
    child = children_of(arena, node) + node.tried
    memset(child, 0, sizeof(Node))
    child.edge = edges_of(arena, node)[node.tried]
    node.tried += 1
    return child


cdef inline size_t words_kept(const Arena* arena, const Node* node, uint32_t least) noexcept nogil:
    """What move_subtree() would need."""
    cdef size_t words
    cdef int i
    if node.edges == 0 or node.visits < least:
        return 0
    words = edge_words(node.count) + child_words(node.tried)
    for i in range(node.tried):
        words += words_kept(arena, children_of(arena, node) + i, least)
    return words


cdef inline void move_subtree(
    const Arena* arena, Arena* to, Node* node, uint32_t least
) noexcept nogil:
    """A node with fewer than `least` visits keeps its value but loses all below it."""
    cdef const Edge* edges = edges_of(arena, node)
    cdef const Node* children = children_of(arena, node)
    cdef int i
    if node.edges == 0 or node.visits < least:
        node.edges = node.children = node.tried = 0
        return
    node.edges = claim(to, edge_words(node.count))
    node.children = claim(to, child_words(node.tried))
    memcpy(edges_of(to, node), edges, node.count * sizeof(Edge))
    memcpy(children_of(to, node), children, node.tried * sizeof(Node))
    for i in range(node.tried):
        move_subtree(arena, to, children_of(to, node) + i, least)
