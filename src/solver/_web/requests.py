"""What the page may send. Limits that depend on the game are left to the library."""

import json
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from solver import InputError, _defaults, defaults

MAX_SECONDS = 60
MAX_TITLE = 100
MAX_TRAIL = 1000

Place = Annotated[int, Meta(ge=0, le=2**31)]


class Request(Struct):
    pass


class GameRequest(Request):
    game: str


class DealRequest(Request):
    game: str = _defaults.GAME
    players: int = 2
    rules: str = ""


class StartRequest(DealRequest, kw_only=True):
    seat: Annotated[int, Meta(ge=0)]  # 0 is any seat
    level: Annotated[int, Meta(ge=defaults.LEVELS[0], le=defaults.LEVELS[-1])]


class SavedRequest(Request):
    name: str


class MoveRequest(SavedRequest):
    move: str
    position: str  # as the page last saw it


class SeenRequest(SavedRequest):
    position: str | None = None  # as the page last saw it


class DeleteRequest(SavedRequest):
    saved: float  # as the list gave it


class StudyRequest(Request):
    name: str | None = None
    start: str = ""  # a position, for a study that has no name yet
    at: Place | None = None


class ImportRequest(Request):
    record: str


class TrailRequest(Request):
    positions: Annotated[list[str], Meta(max_length=MAX_TRAIL)]


class EditRequest(Request, kw_only=True):
    name: str | None = None
    start: str = ""
    revision: str = ""  # as the page last saw it
    at: Place


class StudyMoveRequest(EditRequest):
    move: str


class RedrawRequest(StudyMoveRequest):
    draw: Place


class BuildRequest(EditRequest):
    position: str
    keep: bool = False  # saves a new study at once, as it was not pasted but entered by hand


class StudyTextRequest(EditRequest):
    text: str


class TitleRequest(EditRequest):
    text: Annotated[str, Meta(max_length=MAX_TITLE)]


class RestoreRequest(SavedRequest):
    revision: str
    record: str
    at: Place


class PositionRequest(Request):
    position: str
    seat: int | None = None


class ApplyRequest(Request):
    position: str
    move: str


class DecodeRequest(Request):
    data: bytes  # in base 64


class SearchRequest(Request, kw_only=True):
    """Replaces the search of the same page that has a lower serial."""

    page: str = ""
    serial: Annotated[int, Meta(ge=0, le=2**53)] = 0
    time: Annotated[float, Meta(gt=0, le=MAX_SECONDS)] | None = None


class AnalyseRequest(SearchRequest):
    position: str


class RetryRequest(AnalyseRequest):
    move: str
    best: str


class CompletionRequest(AnalyseRequest):
    move: str  # an action, and what it drew


class BotRequest(SearchRequest):
    name: str


class HintRequest(BotRequest):
    position: str


R = TypeVar("R", bound=Request)


def read_request(body: bytes, kind: type[R]) -> R:
    """Converts one field at a time, since msgspec names the faulty one only in its prose."""
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError("request", "send one JSON object")
    values = {}
    for field in msgspec.structs.fields(kind):
        if field.required or field.name in given:
            try:
                values[field.name] = msgspec.convert(given.get(field.name), field.type)
            except (msgspec.ValidationError, UnicodeError) as error:
                raise InputError(field.name, str(error)) from None
    return kind(**values)
