"""The decorators behind every compiled function.

numba judges a cached function by the age of its own file, so a change to a function that it calls in
another file would silently return old results. Here the cache is keyed on all of the game's sources.
"""

import contextlib
import glob
import inspect
import pickle
import uuid
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import DTypeLike, NDArray

from engine.pipeline import Part, Whole
from engine.sources import digest, python_files

Function = TypeVar("Function", bound=Callable[..., Any])
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
# Widens a value read from a narrow or unsigned array, so that numba gives its variable one type.
as_int64 = cast(Callable[[Any], int], np.int64)

_ENGINE = Path(__file__).parent
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_NO_BITCODE = llvm.parse_assembly("").as_bitcode()


@cache
def _fingerprint(file: str) -> str:
    """Of the sources of the game that this file is part of."""
    folder = Path(file).parent
    return _digest(next((up for up in (folder, *folder.parents) if up.parent == _ENGINE), folder))


@cache
def _digest(game: Path) -> str:
    return digest(*python_files(_ENGINE, nested=False), *python_files(game))


def _load(store: Any, signature: Any, context: Any) -> Any:
    """numba would first import all that its compiler needs, which takes a second.

    Cached code needs at most the runtime that allocates arrays, which is itself compiled on the spot.
    """
    with store._guard_against_spurious_io_errors():
        try:
            if (data := store._cache_file.load(store._index_key(signature, context.codegen()))) is None:
                return None
            _, _, (machine_code, _) = data[0]
            if b"NRT_" in machine_code:
                rtsys.initialize(context)
            return _rebuild(store, context, data)
        except (AttributeError, ImportError, EOFError, pickle.UnpicklingError):
            # Its index is damaged, or is from older sources and names a class that is gone.
            store.flush()
            return None


def _rebuild(store: Any, context: Any, data: Any) -> Any:
    """numba would also parse the kernel's bitcode, which is most of the load, and only compiling a caller needs."""
    (name, kind, (machine_code, bitcode)), function, *rest = data
    context.codegen()._engine._defined_symbols.add(function.llvm_cpython_wrapper_name)
    result = store._impl.rebuild(context, ((name, kind, (machine_code, _NO_BITCODE)), function, *rest))
    result.library._get_module_for_linking = cache(partial(llvm.parse_bitcode, bitcode))
    return result


def _save(files: Any, key: Any, data: Any) -> None:
    """Cache compiled code. numba writes the index first and reuses file names, so a kill could revive old code."""
    with contextlib.suppress(OSError):  # on a full disk it is compiled again next time
        index = files._load_index()
        stale = [] if index else list(Path(files._cache_path).glob(f"{glob.escape(files._index_name[:-3])}*.nbc"))
        index[key] = files._data_name(uuid.uuid4().int >> 80)
        files._save_data(index[key], data)
        files._save_index(index)
        for path in stale:
            path.unlink()


def _open_cache(compiled: Any, fingerprint: str, signature: Any, context: Any) -> Any:
    """Stands in for the first load. Opening a cache writes to the disk, and a command uses few of the kernels."""
    try:
        compiled.enable_caching()
    except RuntimeError:  # with a read-only install and home there is no place for it, so each process compiles
        return None
    store, files = compiled._cache, compiled._cache._cache_file
    files._source_stamp, files.save, store.load_overload = fingerprint, partial(_save, files), partial(_load, store)
    return store.load_overload(signature, context)


def _compile(function: Function, **options: bool) -> Function:
    compiled = numba.njit(nogil=True, pipeline_class=Whole, **_OPTIONS, **options)(function)
    if not numba.config.DISABLE_JIT:
        compiled._cache.load_overload = partial(_open_cache, compiled, _fingerprint(inspect.getfile(function)))
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that may allocate arrays."""
    return _compile(function)


def hot(function: Function) -> Function:
    """Compile an inner loop. It cannot allocate or return arrays, and so pays for no reference counts."""
    return _compile(function, _nrt=False)


def inline(function: Function) -> Function:
    """As `hot`, for a small function that disappears into its callers."""
    return _compile(function, _nrt=False, forceinline=True)


def _part(function: Function, **options: bool) -> Function:
    return cast(Function, register_jitable(pipeline_class=Part, **_OPTIONS, **options)(function))


def inner(function: Function) -> Function:
    """As `inline`, but compiled only as part of a caller, which is quicker. Python calls it uncompiled."""
    return _part(function, _nrt=False, forceinline=True)


def apart(function: Function) -> Function:
    """As `inner`, for a function that is too large to be copied into each place that calls it."""
    return _part(function, _nrt=False)


def subkernel(function: Function) -> Function:
    """As `apart`, for a part of a `kernel` that allocates or returns arrays."""
    return _part(function, _nrt=True)


def frozen(values: Any, dtype: DTypeLike = np.int64) -> NDArray[Any]:
    """A read-only array. Workers receive arrays read-only, and numba compiles anew for each kind."""
    array = np.ascontiguousarray(values, dtype=dtype).view()
    array.setflags(write=False)
    return array
