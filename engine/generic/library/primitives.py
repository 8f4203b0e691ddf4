"""What the rest of the library is built from. The compiler writes each of these itself, and checks no index."""

from typing import Any


class Primitive:
    def __init__(self, name: str) -> None:
        self.name = self.__qualname__ = name

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.name} exists only in compiled code")

    def __get__(self, owner: Any, cls: Any = None) -> Any:
        return self


size = Primitive("size")  # (items)
item = Primitive("item")  # (items, index)
put = Primitive("put")  # (items, index, value)
places = Primitive("places")  # (items) gives its indexes, which for a short tuple are known while compiling
new = Primitive("new")  # (list or tuple, length, capacity), whose items are still to be put
resize = Primitive("resize")  # (items, length)
gather = Primitive("gather")  # as in `positions.py`
changing = Primitive("changing")  # (items) notes that a list changes after it was made
index_of = Primitive("index_of")  # (value) as a whole number, or a TypeError
by_kind = Primitive("by_kind")  # (function, value, *others) is compiled for each kind of the value
is_below = Primitive("is_below")  # (index, length) and not negative
is_sure = Primitive("is_sure")  # (test) that nearly always holds
refuse = Primitive("refuse")  # (reason, advice)
c_function = Primitive("c_function")  # (name, *numbers)
truncated = Primitive("truncated")  # (number)
bits_of = Primitive("bits_of")  # (value) a number as one word, or else the tag of its kind
is_named = Primitive("is_named")  # (value) whether it is always None, a string or the like
ones = Primitive("ones")  # (number) of its bits
attributes = Primitive("attributes")  # (object, whether only those of a position) as a tuple
peek = Primitive("peek")  # (address)
poke = Primitive("poke")  # (address, word)
copy_words = Primitive("copy_words")  # (target, source, count)
address_of = Primitive("address_of")  # (array)
register = Primitive("register")  # (TOP or HEAP) reads one of the memory's first words
set_top = Primitive("set_top")  # (address)
