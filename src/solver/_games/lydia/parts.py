"""A move or a draw as data."""

from dataclasses import dataclass

from solver._games.lydia.table import Step, Table, Variant


@dataclass(frozen=True, slots=True)
class Parts:
    action: str


def parts_of(variant: Variant, table: Table, step: Step) -> Parts:
    return Parts(step.verb.name.lower().removesuffix("_free"))
