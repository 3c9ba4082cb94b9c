"""A move or a draw as data."""

from dataclasses import dataclass

from solver._games.glass.table import Table, split_step
from solver._games.glass.variant import Variant


@dataclass(frozen=True, slots=True)
class Parts:
    action: str


def parts_of(variant: Variant, table: Table, step: int) -> Parts:
    return Parts(split_step(step)[0].name.lower())
