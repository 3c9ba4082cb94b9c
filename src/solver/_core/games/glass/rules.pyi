from collections.abc import Sequence
from typing import Any, TypeAlias, final

from solver._core.rules import Rules

_Counts: TypeAlias = Sequence[int]  # one for each material, or for each kind of experience

EMPTY: int  # a slot whose deck has run out
WAITING: int  # a slot that waits for a draw
NOBLE_SLOT: int  # how a step numbers the first noble's slot
SOLO_TURNS: int
MOST_SORTS: int  # materials in a set, and kinds of experience
MOST_HELD: int  # of one material or kind
MOST_CARDS: int  # in a deck
MOST_DIE_FACES: int
MOST_COST: int  # these three are sums over one card
MOST_GAIN: int
MOST_NEED: int
MOST_FAME: int

@final
class GlassRules(Rules):
    def __init__(
        self,
        materials: int,
        kinds: int,
        die: Sequence[int],  # the material on each face
        contracts: Sequence[tuple[int, Sequence[tuple[_Counts, _Counts]]]],  # copies, faces
        nobles: Sequence[tuple[int, int, _Counts]],  # copies, Fame, need
        seats: int,
        target: int,
        spend: bool,
        general: bool = False,  # features that are the same for every set
    ) -> None: ...
    def undealt(self) -> bytes: ...  # an opening whose every slot waits for a draw
    # The layout is that of solver._games.glass.table.Table.
    def pack(self, layout: tuple[Any, ...]) -> bytes: ...
    def unpack(self, packed: bytes) -> tuple[Any, ...]: ...
    def box_bytes(self) -> bytes: ...
