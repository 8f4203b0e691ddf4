"""Dicts and sets as lists that are searched, which for a game's few keys is as quick as hashing."""

import collections.abc
from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.generic.library.primitives import changing, item, put, refuse, size
from engine.generic.library.sequences import add, sort, standing_for


def _find(keys: Any, key: Any) -> int:
    for place in range(size(keys)):
        if item(keys, place) == key:
            return place
    return -1


@standing_for(collections.abc.MappingView)
class View(NamedTuple):
    """A dict's keys, values or items."""

    of: Any
    part: str

    def __len__(self) -> int:
        return len(self.of)

    def __iter__(self) -> Iterator[Any]:
        keys, values, length = self.of.key_list, self.of.value_list, len(self)
        for place in range(length):
            key, value = item(keys, place), item(values, place)
            yield key if self.part == "keys" else value if self.part == "values" else (key, value)
            if len(self) != length:
                raise RuntimeError("dictionary changed size during iteration")

    def __eq__(self, other: Any) -> Any:
        refuse("views of dicts are compared", "Compare lists or sets of them.")


@standing_for(dict)
class Dict:
    def __init__(self, given: Any = ()) -> None:
        self.key_list: list[Any] = []
        self.value_list: list[Any] = []
        self.update(given)

    def __len__(self) -> Any:
        return size(self.key_list)

    def __iter__(self) -> Any:
        return self.keys().__iter__()

    def __contains__(self, key: Any) -> bool:
        return _find(self.key_list, key) >= 0

    def __missing__(self, key: Any) -> Any:
        raise KeyError("there is no such key")

    def __getitem__(self, key: Any) -> Any:
        place = _find(self.key_list, key)
        return item(self.value_list, place) if place >= 0 else self.__missing__(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        if (place := _find(self.key_list, key)) >= 0:
            changing(self.value_list)
            put(self.value_list, place, value)
        else:
            self.key_list.append(key)
            self.value_list.append(value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __eq__(self, other: Any) -> bool:
        return (
            isinstance(other, dict)
            and len(self) == len(other)
            and all(key in other and other[key] == value for key, value in self.items())
        )

    def keys(self) -> View:
        return View(self, "keys")

    def values(self) -> View:
        return View(self, "values")

    def items(self) -> View:
        return View(self, "items")

    def get(self, key: Any, default: Any = None) -> Any:
        place = _find(self.key_list, key)
        return item(self.value_list, place) if place >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, *default: Any) -> Any:
        if (place := _find(self.key_list, key)) < 0:
            return default[0] if default else Dict.__missing__(self, key)
        del self.key_list[place]
        return self.value_list.pop(place)

    def update(self, given: Any) -> None:
        for key, value in given.items() if isinstance(given, dict) else given:
            self[key] = value

    def clear(self) -> None:
        self.key_list.clear()
        self.value_list.clear()

    def copy(self) -> Any:
        return Dict(self)


@standing_for(collections.Counter)
class Counter(Dict):
    def __missing__(self, key: Any) -> Any:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)

    def __eq__(self, other: Any) -> Any:
        refuse("counters are compared", "Compare sorted lists.")

    def update(self, given: Any) -> None:
        for key in given:
            self[key] += given[key] if isinstance(given, dict) else 1

    def copy(self) -> Any:
        return Counter(self)

    def total(self) -> Any:
        return sum(self.value_list)

    def most_common(self, n: Any = None) -> Any:
        return sort(list(self.items()), lambda pair: pair[1], True)[:n]


@standing_for(collections.defaultdict)
class DefaultDict(Dict):
    def __init__(self, factory: Any, given: Any = ()) -> None:
        self.factory = factory
        Dict.__init__(self, given)

    def __missing__(self, key: Any) -> Any:
        self[key] = value = self.factory()
        return value

    def copy(self) -> Any:
        return DefaultDict(self.factory, self)


def from_keys(keys: Any, value: Any = None) -> Dict:
    return Dict((key, value) for key in keys)


def members(items: Any) -> Any:
    """For a function whose result does not depend on their order."""
    return items.members if isinstance(items, set) else items  # type: ignore[attr-defined]


@standing_for(set)
class Set:
    def __init__(self, given: Any = ()) -> None:
        self.members: list[Any] = []
        for value in members(given):
            if value not in self.members:
                add(self.members, value)

    def __len__(self) -> Any:
        return size(self.members)

    def __iter__(self) -> Any:
        refuse("a set has no fixed order to go through", "Go through sorted(...) of it.")

    def __contains__(self, value: Any) -> bool:
        return value in self.members

    def __le__(self, other: Any) -> bool:
        other = Set(other)
        return all(each in other for each in self.members)

    def __ge__(self, other: Any) -> bool:
        return all(each in self for each in members(other))

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, set) and len(self) == len(other) and self >= other

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self <= other

    def __or__(self, other: Any) -> Any:
        return Set(self.members + list(members(other)))

    def __and__(self, other: Any) -> Any:
        return Set(each for each in members(other) if each in self)

    def __sub__(self, other: Any) -> Any:
        other = Set(other)
        return Set(each for each in self.members if each not in other)

    def __ior__(self, other: Any) -> Any:
        self.members = (self | other).members
        return self

    def __iand__(self, other: Any) -> Any:
        self.members = (self & other).members
        return self

    def __isub__(self, other: Any) -> Any:
        self.members = (self - other).members
        return self

    issubset, issuperset, union, intersection, difference = __le__, __ge__, __or__, __and__, __sub__

    def update(self, other: Any) -> None:
        self.__ior__(other)

    def add(self, value: Any) -> None:
        if value not in self.members:
            self.members.append(value)

    def remove(self, value: Any) -> None:
        if value not in self.members:
            raise KeyError("the value is not in the set")
        self.members.remove(value)

    def discard(self, value: Any) -> None:
        if value in self.members:
            self.members.remove(value)

    def clear(self) -> None:
        self.members.clear()

    def copy(self) -> Any:
        return Set(self)


REPLACED: dict[Any, Any] = {
    dict: Dict,
    collections.Counter: Counter,
    collections.defaultdict: DefaultDict,
    set: Set,
    dict.fromkeys: from_keys,
}


def taken_apart(value: Any) -> tuple[type, dict[str, Any]] | None:
    """The class here that stands for a container's, and its attributes."""
    if (cls := REPLACED.get(type(value))) is Set:
        return Set, {"members": sorted(value, key=repr)}
    factory = {"factory": value.default_factory} if cls is DefaultDict else {}
    return cls and (cls, {"key_list": list(value), "value_list": list(value.values()), **factory})
