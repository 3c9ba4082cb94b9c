"""Prints the page's TypeScript declarations, made from the server's and the games' Python types.

The namespace `Server` has the views, and each route's request and result. Each game has a
namespace (`Splendor` for the game "splendor") with its `Board`, its `Parts` and the types in them.
A JSON Schema generator would not do: it leaves out the properties that a board's JSON includes.
"""

import inspect
import random
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from json import dumps
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import msgspec

import solver
from solver._games.board import json_names
from solver._games.registry import game_names
from solver._web.routes import Routes

SCALARS = {
    Any: "any",
    NoneType: "null",
    bool: "boolean",
    bytes: "string",  # in base 64
    float: "number",
    int: "number",
    str: "string",
}


class Namespace:
    """Translates annotations, and collects an interface for each class that they mention."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.declarations: dict[str, str] = {}
        self._classes: dict[str, type] = {}

    def translate(self, annotation: Any) -> str:
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if origin in SCALARS:
            return SCALARS[origin]
        if isinstance(origin, TypeVar):
            return origin.__name__
        if origin is Literal:
            return " | ".join(map(dumps, arguments))
        if origin in (Annotated, NotRequired, Required):
            return self.translate(arguments[0])
        types = [self.translate(argument) for argument in arguments if argument is not ...]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(types))
        if origin is tuple and ... not in arguments:
            return f"[{', '.join(types)}]"
        if origin in (tuple, list, Sequence):
            return f"Array<{types[0]}>"
        if origin in (dict, Mapping):
            return f"Record<string, {types[1]}>"
        if self._classes.setdefault(origin.__name__, origin) is not origin:
            raise TypeError(f"{self.name} has two classes named {origin.__name__}")
        if origin.__name__ not in self.declarations:
            self.declarations[origin.__name__] = ""  # in case the class mentions itself
            self.declarations[origin.__name__] = self._interface(origin)
        return origin.__name__ + (f"<{', '.join(types)}>" if types else "")

    def _interface(self, cls: Any) -> str:
        parameters = [
            f"{variable.__name__} = any" for variable in getattr(cls, "__parameters__", ())
        ]
        head = cls.__name__ + (f"<{', '.join(parameters)}>" if parameters else "")
        members = [f"    {key}: {self.translate(hint)};\n" for key, hint in _members(cls).items()]
        return f"interface {head} {{\n{''.join(members)}  }}"

    def __str__(self) -> str:
        body = "".join(f"  {declaration}\n" for declaration in self.declarations.values())
        return f"declare namespace {self.name} {{\n{body}}}\n"


def _members(cls: Any) -> dict[str, Any]:
    """The annotation of each key in a class's JSON. A key that may be absent ends in "?"."""
    hints = get_type_hints(cls, include_extras=True)
    if is_typeddict(cls):
        if not getattr(cls, "__parameters__", ()):  # a subclass of MoveView[Any] inherits its P
            hints = {key: Any if isinstance(hint, TypeVar) else hint for key, hint in hints.items()}
        return {key + "?" * (key in cls.__optional_keys__): hint for key, hint in hints.items()}
    if issubclass(cls, msgspec.Struct):
        return {
            field.name + "?" * (not field.required): field.type
            for field in msgspec.structs.fields(cls)
        }
    if issubclass(cls, Mapping):  # Counts, which scripts also index by a name in a variable
        names = [field.name for field in fields(cls)] if is_dataclass(cls) else []
        return {"[name: string]": int} | {name: int for name in names if name[0] != "_"}
    return {
        name: hints.get(name) or get_type_hints(getattr(cls, name).fget)["return"]
        for name in json_names(cls)
    }


def server_namespace() -> Namespace:
    namespace = Namespace("Server")
    with tempfile.TemporaryDirectory() as folder:
        routes = Routes(Path(folder), [], random.Random()).by_name
    members = ""
    for name, route in routes.items():
        hints = get_type_hints(route)
        request, result = (namespace.translate(hints[key]) for key in ("request", "return"))
        members += f"    {name}: {{ request: {request}; result: {result} }};\n"
        # Scripts also name base classes, which no annotation need mention.
        for cls in filter(is_typeddict, vars(inspect.getmodule(route)).values()):
            namespace.translate(cls)
    namespace.declarations["Routes"] = f"interface Routes {{\n{members}  }}"
    return namespace


def game_namespace(game: str) -> Namespace:
    namespace = Namespace(game.capitalize())
    position = solver.new(game, solver.game_info(game).players[0], seed=0)
    board = namespace.translate(type(position.board))
    parts = namespace.translate(type(position.moves()[0].parts))
    namespace.declarations["View"] = f"type View = Server.View<{board}, {parts}>;"
    namespace.declarations["MoveView"] = f"type MoveView = Server.MoveView<{parts}>;"
    return namespace


if __name__ == "__main__":
    print("// Generated by .ci/page_types.py, which .ci/scripts runs. Do not edit.\n")
    print(server_namespace(), *map(game_namespace, game_names()), sep="\n")
