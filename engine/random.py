"""Counter-based randomness: a draw is a pure function of a key and a counter.

Nothing depends on the order in which games are played, so any game can be replayed alone and the number of
workers cannot matter. The mixing function is the finaliser of SplitMix64.

numba turns a mix of signed and unsigned integers into floats, so keys and draws travel as int64.
"""

import hashlib

import numpy as np

from engine.compiled import inline

# Stored with every result. Raise it if the same seed would give other dice.
STREAM_VERSION = 1

# The compiler of designers' games reads these too.
STRIDE = 0x9E3779B97F4A7C15
MIX = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)  # the shift and the factor of each round
_STRIDE = np.uint64(STRIDE)
_FIRST, _SECOND, _THIRD = ((np.uint64(shift), np.uint64(factor)) for shift, factor in MIX)


def stream(seed: int, *purpose: str | int) -> int:
    """The key of an independent stream, such as `stream(seed, "fitness", generation, opponent)`."""
    digest = hashlib.blake2b("/".join(map(str, (seed, *purpose))).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


@inline
def draw(key: int, counter: int) -> int:
    """64 random bits, which also serve as the key of a sub-stream."""
    bits = np.uint64(key) + np.uint64(counter) * _STRIDE
    bits = (bits ^ bits >> _FIRST[0]) * _FIRST[1]
    bits = (bits ^ bits >> _SECOND[0]) * _SECOND[1]
    return np.int64((bits ^ bits >> _THIRD[0]) * _THIRD[1])  # type: ignore[return-value]


@inline
def below(bits: int, count: int) -> int:
    """A uniform whole number from 0 to count - 1, for counts up to 65536 (the bias is under 3e-10)."""
    return (((bits >> 16) & 0xFFFFFFFFFFFF) * count >> 48) & 0xFFFF


@inline
def spare(bits: int, count: int) -> int:
    """32 random bits that `below` leaves unused, as good as independent of what it gives."""
    return (((bits >> 16) & 0xFFFFFFFFFFFF) * count >> 16) & 0xFFFFFFFF


@inline
def chance(bits: int) -> float:
    """A uniform number in [0, 1)."""
    return ((bits >> 11) & 0x1FFFFFFFFFFFFF) * 2.0**-53
