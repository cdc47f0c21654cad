"""What the native part asks Python to check."""

import os

import numpy as np
from numpy.typing import ArrayLike


def usual_memory() -> int:
    """Half of the machine's memory, or 4 GiB where that is not known."""
    return (
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2 if hasattr(os, "sysconf") else 4 << 30
    )


def checked_bytes(values: ArrayLike, dtype: str, limits: tuple[int, int]) -> tuple[tuple[int, ...], bytes]:
    """The shape and bytes of a table of whole numbers. No value is wrapped or rounded."""
    array = np.asarray(values)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2:
        raise ValueError(f"the array has {array.ndim} dimensions, not 2")
    is_whole = array.dtype.kind in "biu" or (array.dtype.kind == "f" and bool((array % 1 == 0).all()))
    if array.size and not (is_whole and limits[0] <= int(array.min()) and int(array.max()) <= limits[1]):
        raise ValueError(f"the array's values have to be whole numbers from {limits[0]} to {limits[1]}")
    return array.shape, array.astype(dtype, copy=False).tobytes()
