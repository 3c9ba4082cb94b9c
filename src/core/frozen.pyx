"""Builds frozen dataclasses and turns them into JSON, several times as fast as Python does."""

cimport cython
from cpython.object cimport PyObject_GenericSetAttr

from dataclasses import fields

cdef enum:
    MAX_TEMPLATES = 8192

cdef dict names_by_class = {}
cdef dict templates = {}  # by the id of their source


@cython.final
cdef class Constructor:
    cdef object cls, allocate
    cdef tuple names

    def __cinit__(self, cls):
        self.cls, self.allocate, self.names = cls, cls.__new__, cls.__match_args__

    def __call__(self, *values, **named):
        cdef Py_ssize_t i
        if len(values) + len(named) != len(self.names):
            raise TypeError(f"{self.cls.__name__} needs a value for every field")
        instance = self.allocate(self.cls)
        for i in range(len(values)):
            PyObject_GenericSetAttr(instance, self.names[i], values[i])
        for name, value in named.items():
            PyObject_GenericSetAttr(instance, name, value)
        return instance


def fast_constructor(cls):
    """Stands in for a dataclass's own constructor, if every field is given."""
    return Constructor(cls)


cpdef tuple json_names(cls):
    """A dataclass's fields, then its properties, which hold what follows from the fields."""
    names = names_by_class.get(cls)
    if names is None:
        properties = [name for name, member in vars(cls).items() if isinstance(member, property)]
        names = names_by_class[cls] = tuple([field.name for field in fields(cls)] + properties)
    return names


cpdef dict as_json(value):
    """A frozen dataclass as dicts and lists, all of them new, so the caller may change them."""
    cdef dict json = {}
    for name in json_names(type(value)):
        json[name] = json_value(getattr(value, name))
    return json


cdef object json_value(value):
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, tuple):
        return [json_value(item) for item in <tuple>value]
    if type(value) is dict:
        return (<dict>value).copy()
    key = <size_t><void*>value
    template = templates.get(key)
    if template is None:
        if hasattr(value, "seat"):  # a player is seldom the same on two boards
            return as_json(value)
        if len(templates) >= MAX_TEMPLATES:
            templates.clear()
        template = templates[key] = Template(value)
    return (<Template>template).copy()


@cython.final
cdef class Template:
    """The JSON of something that many boards share, such as a card, ready to be copied."""

    cdef object source  # kept alive, so that no other object can get its id
    cdef dict json
    cdef list nested  # (name, value) for each member whose JSON is a list or a dict

    def __cinit__(self, source):
        self.source, self.nested = source, []
        if hasattr(source, "as_dict"):
            self.json = source.as_dict()
            return
        self.json = {name: getattr(source, name) for name in json_names(type(source))}
        for name, value in self.json.items():
            if not (value is None or isinstance(value, (int, str))):
                self.nested.append((name, value))

    cdef dict copy(self):
        cdef dict json = self.json.copy()
        cdef tuple member
        for member in self.nested:
            json[member[0]] = json_value(member[1])
        return json
