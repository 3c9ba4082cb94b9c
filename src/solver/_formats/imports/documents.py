"""Reads JSON as sites write it: numbers may be strings, and an empty map may be `[]`."""

import json
from typing import Any, TypeVar

import msgspec

from solver._errors import InputError

T = TypeVar("T")

# An empty value is dropped, so that the field's default stands in for it.
_DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key: value for key, value in pairs if value not in (None, [])}
)


def value_at(text: str, start: int, field: str) -> Any:
    try:
        return _DECODER.raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        raise InputError(field, "the game's data is cut off or damaged; save it again") from None


def shaped(value: object, kind: type[T], field: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(field, ascii(str(error))[1:-1][:200]) from None


def damaged(field: str, fault: str) -> InputError:
    return InputError(
        field,
        f"the game's data does not add up ({fault}); save it again, "
        "and if that does not help, the site has changed its format",
    )
