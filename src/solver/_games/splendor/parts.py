"""A move or a draw as data."""

from dataclasses import dataclass

from solver._games.contract import Steps
from solver._games.splendor.moves import turn_of
from solver._games.splendor.table import Table, Variant


@dataclass(frozen=True, slots=True)
class Parts:
    action: str


def parts_of(variant: Variant, table: Table, steps: Steps) -> Parts:
    return Parts(turn_of(variant, table, steps).verb)
