"""A class compiled to machine code, and its objects."""

import ast
import ctypes
import hashlib
import itertools
import mmap
import threading
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NoReturn

import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from engine.generic.compiler.calls import Frame, Routine
from engine.generic.compiler.flow import Body, Failure, Value, constant
from engine.generic.compiler.image import Address, Image, decoded
from engine.generic.compiler.kinds import INT, Type, Types, UnsupportedError, width
from engine.generic.compiler.numbers import C_FUNCTIONS
from engine.generic.compiler.primitives import Primitives
from engine.generic.library.heap import CONSTANTS, FAILURE, HEAP, LIMIT, STEPS, TOP

Entries = dict[str, tuple[list[Type], Type]]
_MOST_WALKS = 100
_ADDRESS: Type = (INT,)  # the type of the object itself, as far as Python cares
_OWN_WORDS, _HEAP_WORDS = 1 << 20, 1 << 22  # for what the constructor makes, and for all that comes later
_SUPPORT = f"""
define internal void @fail(ptr %memory, i64 %code) cold noinline nounwind {{
  %at = getelementptr i64, ptr %memory, i64 {FAILURE}
  store i64 %code, ptr %at
  ret void
}}
define internal void @copy(i64 %to, i64 %from, i64 %words) alwaysinline nounwind {{
  %target = inttoptr i64 %to to ptr
  %source = inttoptr i64 %from to ptr
  %bytes = shl i64 %words, 3
  call void @llvm.memcpy.p0.p0.i64(ptr %target, ptr %source, i64 %bytes, i1 false)
  ret void
}}
define internal void @clear(i64 %to, i64 %words) alwaysinline nounwind {{
  %target = inttoptr i64 %to to ptr
  %bytes = shl i64 %words, 3
  call void @llvm.memset.p0.i64(ptr %target, i8 0, i64 %bytes, i1 false)
  ret void
}}
!0 = !{{!"branch_weights", i32 100000, i32 1}}
!1 = !{{!"memory"}}
""" + "\n".join(
    f"declare double @{name}({', '.join(['double'] * count)}) nounwind" for name, count in C_FUNCTIONS.items()
)
_llvm_lock = threading.Lock()  # its context is not safe in threads


class FailedError(Exception):
    """Compiled code has raised an exception."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


@cache
def processor() -> tuple[str, str, str]:
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=2, codemodel="jitdefault", jit=True
    )


def _machine_code(text: str) -> bytes:
    with _llvm_lock:
        machine, module = _machine(), llvm.parse_assembly(text, llvm.create_context())
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        # A game's loops are too short to gain from either.
        options.loop_vectorization = options.loop_interleaving = False
        builder = llvm.create_pass_builder(machine, options)
        builder.getModulePassManager().run(module, builder)
        code: bytes = machine.emit_object(module)
        return code


@cache
def _loaded(code: bytes) -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly("", llvm.create_context()), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


@cache
def _entry(code: bytes, name: str) -> Any:
    with _llvm_lock:  # or two threads would each load it, and the code of the one that is not kept would be freed
        address = _loaded(code).get_function_address(f"entry.{name}")
    return ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)(address)


@dataclass(frozen=True)
class Program:
    code: bytes
    entries: Entries  # the parameters and the result of the constructor and each method
    failures: list[Failure]
    constants: Image
    reads: frozenset[tuple[str, str]]  # as in `Objects`

    @cached_property
    def most_words(self) -> int:
        return max(max(width(result), sum(map(width, given))) for given, result in self.entries.values())

    def digest(self, memory: "Memory") -> str:
        """Of its code, and of all that the constructor made, which may have come from another file."""
        return hashlib.sha256(self.code + memory.words.tobytes()).hexdigest()

    def image(self, subject: Any) -> "Memory":
        """The memory with which an object starts, with the first argument of its constructor at the heap's start."""
        image = Image((list(self.constants.parts[0]), []))
        image.words(subject, self.entries["__init__"][0][0], {}, is_root=True)
        return Memory(*image.packed(), len(image.parts[0]))


@dataclass(frozen=True)
class Memory:
    words: NDArray[np.int64]
    addresses: NDArray[np.int64]  # the places of those that are
    heap: int  # the first place that belongs there


class _Compiler(Primitives):
    most_steps = 0  # of one call from outside, if they are counted. A step is a pass of any loop, or a call

    def _step(self) -> None:
        if self.most_steps:
            self.store("%memory", STEPS, "steps", steps := self.op("add", self.load("%memory", STEPS, "steps"), 1))
            too_long = f"this did not end within {self.most_steps:,} steps"
            self.require(self.test("sle", steps, self.most_steps), TimeoutError, too_long)

    def loop(self, key: object, body: Callable[[], object]) -> NoReturn:
        def counted() -> None:
            self._step()
            body()

        super().loop(key, counted)

    def _call_routine(self, routine: Routine, variables: dict[str, Value]) -> Value:
        self._step()
        return super()._call_routine(routine, variables)

    def _entry(self, name: str, parameters: list[Type], function: Value) -> Type:
        """A function that Python can call. The arguments and the result pass through an array."""
        results = Types()

        def write() -> None:
            self.site, offsets = name, itertools.accumulate(map(width, parameters), initial=0)
            self.store("%memory", STEPS, "steps", 0)
            value = self.call(function, [self.read("%result", next(offsets), None, held) for held in parameters])
            results[name] = value.type
            self.store("%result", 0, None, *value.words)
            self.end("ret i1 false")

        head = f"zeroext i1 @entry.{name}(ptr %memory, ptr %result, i64 %depth)"
        self._texts.append(self.written(head, Body(), write))
        return results.get(name, ())

    def settle(self, cls: type, types: Mapping[str, list[Type]]) -> Entries:
        """Walk the program until no type grows."""
        for _ in range(_MOST_WALKS):
            began, self.visited, self._texts = self.clock, {}, list[str]()
            own = self._entry("__init__", types["__init__"], constant(cls))
            entries = {"__init__": (types["__init__"], _ADDRESS)}
            for name in list(types)[1:]:
                result = self._entry(name, [own, *types[name]], constant(getattr(cls, name)))
                entries[name] = [_ADDRESS, *types[name]], result
            if self.clock == began:
                problems = [each for routine in self.visited for each in routine.body.problems]
                if problems:
                    raise problems[0]
                return entries
        raise OverflowError

    def text(self) -> str:
        numbers = [2 * each + 2 for each in self.regions.values()]
        regions = (f'!{n} = !{{!"region {n}", !1, i64 0}}\n!{n + 1} = !{{!{n}, !{n}, i64 0}}' for n in numbers)
        return "\n".join([_SUPPORT, *self._texts, *(each.text for each in self.visited), *regions, *self.notes])


def compiled(
    cls: type, examples: Mapping[str, Sequence[Any]], sources: Mapping[str, str | bytes], shared: Container[int] = ()
) -> Program:
    """Compile the constructor and the methods that have examples of their arguments.

    Only the first argument of the constructor may be changed, but for its parts whose ids are `shared`.
    `sources` has the text of each file that is not ours. If the class has `most_steps`, no call takes more.
    """
    compiler, subject = _Compiler(sources), examples["__init__"][0]
    compiler.data.shared, compiler.most_steps = shared, getattr(cls, "most_steps", 0)
    compiler.frame = Frame(-1, ast.Pass(), compiled, frozenset(), None)  # type: ignore[arg-type]
    types = {name: [compiler.data.type_of(each, each is not subject) for each in own] for name, own in examples.items()}
    try:
        compiler.settle(cls, types)
        compiler.flatten()
        entries = compiler.settle(cls, types)
    except (OverflowError, RecursionError):
        raise UnsupportedError("its code grows too large", "Use numbers in place of many different strings.") from None
    image, seen = Image(([0] * (CONSTANTS + len(compiler.constants)), [])), dict[int, Any]()
    for place, (value, held) in enumerate(compiler.constants.values(), CONSTANTS):
        (image.parts[0][place],) = image.words(value, held, seen)
    return Program(_machine_code(compiler.text()), entries, list(compiler.failures), image, frozenset(compiler.reads))


def reserved(words: int) -> NDArray[np.int64]:
    """Room of which little will be used. numpy would ask for huge pages, and clearing those outlasts a short match."""
    return np.frombuffer(mmap.mmap(-1, 8 * words, access=mmap.ACCESS_COPY), np.int64)


class Instance:
    """An object of a compiled class, in memory of its own. A call releases the interpreter's lock."""

    def __init__(self, program: Program, memory: Memory, *arguments: Any) -> None:
        self._program, self._arguments = program, arguments  # the object holds the addresses of their arrays
        # What the constructor is given and makes lies between the constants and the heap.
        image = Image()
        given = self._words_of("__init__", arguments, image)
        own, addresses = image.packed()
        heap = memory.heap + len(own) + _OWN_WORDS
        top = heap + len(memory.words) - memory.heap
        self._memory = reserved(top + _HEAP_WORDS)
        self._base, words = self._memory.ctypes.data, memory.words.copy()
        words[memory.addresses] += self._base + 8 * (heap - memory.heap) * (words[memory.addresses] > 8 * memory.heap)
        own[addresses] += (start := self._base + 8 * memory.heap)
        self._memory[: memory.heap], self._memory[heap:top] = words[: memory.heap], words[memory.heap :]
        self._memory[memory.heap : memory.heap + len(own)] = own
        self._memory[TOP], self._memory[[LIMIT, HEAP]] = start + 8 * len(own), self._base + 8 * heap
        self._memory[FAILURE] = -1
        self._words = (ctypes.c_int64 * program.most_words)()
        given = [start + 8 * each.offset if isinstance(each, Address) else each for each in given]
        self._run("__init__", [self._base + 8 * (heap + 2), *given])
        self._address = self._words[0]
        self._memory[TOP], self._memory[LIMIT] = self._base + 8 * top, self._base + 8 * len(self._memory)

    def _words_of(self, name: str, arguments: Sequence[Any], image: Image) -> list[Any]:
        pairs = zip(arguments, self._program.entries[name][0][1:], strict=True)
        return [word for value, held in pairs for word in image.words(value, held, {})]

    def _run(self, name: str, words: list[Any]) -> None:
        self._words[: len(words)] = words
        if _entry(self._program.code, name)(self._base, self._words, 0):
            raise FailedError(self._program.failures[self._memory[FAILURE]])

    def addresses(self, *methods: str) -> list[int]:
        """For other compiled code to call it: those of the object, of its memory, and of these methods."""
        entries = (ctypes.cast(_entry(self._program.code, each), ctypes.c_void_p).value or 0 for each in methods)
        return [self._address, self._base, *entries]

    @property
    def failure(self) -> Failure | None:
        """The latest one."""
        return None if (code := self._memory[FAILURE]) < 0 else self._program.failures[code]

    def _read(self, address: int, count: int) -> list[int]:
        start = (address - self._base) // 8
        words: list[int] = self._memory[start : start + count].tolist()
        return words

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def method(*arguments: Any) -> Any:
            self._run(name, [self._address, *self._words_of(name, arguments, Image())])
            return decoded(self._words[: width(held := self._program.entries[name][1])], held, self._read)

        return method
