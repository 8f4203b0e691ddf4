"""Arithmetic with Python's results. A whole number that leaves 64 bits is an error."""

from abc import ABC, abstractmethod
from typing import Any

from engine.generic.compiler.flow import Value, Word, flag, whole
from engine.generic.compiler.kinds import BOOL, FLOAT
from engine.generic.compiler.objects import Objects

_TOO_LARGE = "a whole number left the range of ±9.2e18. Keep it smaller, with % for instance"
_INEXACT = "a whole number beyond ±9e15 is divided or compared with a float, which cannot hold it exactly"
_COMPARISONS = {
    "eq": ("eq", "oeq"),
    "lt": ("slt", "olt"),
    "le": ("sle", "ole"),
    "gt": ("sgt", "ogt"),
    "ge": ("sge", "oge"),
}
C_FUNCTIONS = {"log": 1, "log2": 1, "log10": 1, "exp": 1, "tanh": 1, "pow": 2, "fmod": 2}  # with their arguments
LLVM_FUNCTIONS = ("sqrt", "floor", "ceil", "roundeven", "fabs")


class Numbers(Objects, ABC):
    @property
    @abstractmethod
    def is_trusted(self) -> bool:
        """Whether the present code is the engine's own counting, which cannot overflow."""

    def double(self, value: Value) -> str:
        (word,) = value.words
        if value.kind == FLOAT:
            return self.emit(f"bitcast i64 {word} to double")
        return self.emit(f"sitofp i64 {word} to double")

    def _fits_double(self, value: Value) -> Word:
        return 1 if value.kind == FLOAT else self.test("ule", self.op("add", value.words[0], 2**53), 2**54)

    def fraction(self, text: str) -> Value:
        return Value((FLOAT,), (self.emit(f"bitcast double {self.emit(text)} to i64"),))

    def _compared(self, how: str, one: str, two: str) -> Word:
        return self.widened(self.emit(f"fcmp {how} double {one}, {two}"))

    def is_nonzero(self, value: Value) -> Word:
        if value.kind == FLOAT:
            return self._compared("une", self.double(value), "0.0")
        return value.words[0] if value.kind == BOOL else self.test("ne", value.words[0], 0)

    def truncated(self, value: Value) -> Value:
        if value.kind != FLOAT:
            return whole(value.words[0])
        size = self.emit(f"call double @llvm.fabs.f64(double {(double := self.double(value))})")
        self.require(
            self._compared("olt", size, "9.2e18"), OverflowError, "infinity, or a number as large, cannot be made whole"
        )
        return whole(self.emit(f"fptosi double {double} to i64"))

    def function(self, name: str, *values: Value) -> Value:
        """One of the C library's, which Python calls too. LLVM may not replace it by one that rounds otherwise."""
        arguments = ", ".join(f"double {self.double(each)}" for each in values)
        callee = f"{name}({arguments}) nobuiltin" if name in C_FUNCTIONS else f"llvm.{name}.f64({arguments})"
        return self.fraction(f"call double @{callee}")

    def _checked(self, name: str, one: Word, two: Word) -> str:
        if self.is_trusted:
            return self.op(f"{name} nsw", one, two)
        pair = self.emit(f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {one}, i64 {two})")
        overflows = self.widened(self.emit(f"extractvalue {{i64, i1}} {pair}, 1"))
        self.require(self.test("eq", overflows, 0), OverflowError, _TOO_LARGE)
        return self.emit(f"extractvalue {{i64, i1}} {pair}, 0")

    def _divided(self, name: str, one: Word, two: Word) -> Word:
        """LLVM rounds towards zero, and Python down."""
        self.require(self.test("ne", two, 0), ZeroDivisionError, "division by zero")
        self.require(self.op("or", self.test("ne", one, -(2**63)), self.test("ne", two, -1)), OverflowError, _TOO_LARGE)
        rest = self.op("srem", one, two)
        is_off = self.op("and", self.test("ne", rest, 0), self.test("slt", self.op("xor", rest, two), 0))
        if name == "mod":
            return self.op("add", rest, self.select(is_off, two, 0))
        return self.op("sub", self.op("sdiv", one, two), is_off)

    def _shifted(self, name: str, one: Word, two: Word) -> Word:
        self.require(self.test("sge", two, 0), ValueError, "negative shift count")
        places = self.select(self.test("slt", two, 64), two, 63)
        if name == "rshift":
            return self.op("ashr", one, places)
        back = self.op("ashr", shifted := self.op("shl", one, places), places)
        fits = self.op(
            "and", self.test("eq", back, one), self.op("or", self.test("slt", two, 64), self.test("eq", one, 0))
        )
        self.require(fits, OverflowError, _TOO_LARGE)
        return shifted

    def arithmetic(self, name: str, one: Value, two: Value) -> Value | None:
        """`name` is that of a function in `operator`. None leaves it to the library."""
        words: Any = (*one.words, *two.words)
        if is_whole := FLOAT not in (one.kind, two.kind):
            if name in _COMPARISONS:
                return flag(self.test(_COMPARISONS[name][0], *words))
            if name in ("and", "or", "xor"):
                return (flag if one.kind == two.kind == BOOL else whole)(self.op(name, *words))
            for names, operation in (
                (("add", "sub", "mul"), self._checked),
                (("floordiv", "mod"), self._divided),
                (("lshift", "rshift"), self._shifted),
            ):
                if name in names:
                    return whole(operation(name, *words))
        if name in _COMPARISONS:
            doubles = self.double(one), self.double(two)
            # Python compares exactly. Rounding can matter only where it makes the two equal.
            fit = self.op("and", self._fits_double(one), self._fits_double(two))
            self.require(self.op("or", fit, self._compared("une", *doubles)), OverflowError, _INEXACT)
            return flag(self._compared(_COMPARISONS[name][1], *doubles))
        if name == "truediv":
            for each in (one, two) if is_whole else ():
                self.require(self._fits_double(each), OverflowError, _INEXACT)
            self.require(self.is_nonzero(two), ZeroDivisionError, "division by zero")
        elif is_whole or name not in ("add", "sub", "mul"):
            return None
        return self.fraction(f"f{name[-3:]} double {self.double(one)}, {self.double(two)}")
