"""Generated patterns. Each is the same on every machine, and is made once."""

import gzip
import hashlib
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path

from timing import CACHE, LIFELOOM, PATTERNS

Cell = tuple[int, int]
GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
BLINKER = [(0, 1), (1, 1), (2, 1)]


def made(ending: str, *arguments: object) -> Path:
    """What `lifeloom run` writes with these arguments."""
    words = [str(argument) for argument in arguments]
    file = CACHE / f"{hashlib.sha256(' '.join(words).encode()).hexdigest()[:12]}.{ending}"
    if not file.exists():
        subprocess.run([LIFELOOM, "run", *words, "-o", file], check=True, capture_output=True)
    return file


def soup(size: object, rule: str = "B3/S23", ending: str = "rle", seed: int = 1) -> Path:
    return made(ending, "--soup", size, "--rule", rule, "--seed", seed)


def of_cells(cells: Iterable[Cell], rule: str = "B3/S23", ending: str = "rle") -> Path:
    text = "#Life 1.06\n" + "".join(f"{x} {y}\n" for x, y in cells)
    file = CACHE / f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.list"
    file.write_text(text)
    return made(ending, file, "--rule", rule)


def scattered(shape: list[Cell], count: int, side: int, rule: str = "B3/S23", ending: str = "rle") -> Path:
    """Copies of a shape at random places in a square about (0, 0)."""
    chance = random.Random(count)
    places = [[chance.randrange(side - 4) - side // 2 + 1 for _ in "xy"] for _ in range(count)]
    return of_cells(((left + x, top + y) for left, top in places for x, y in shape), rule, ending)


def from_golly(name: str) -> Path:
    """A pattern of Golly's collection as a plain file, since not every peer reads gzip."""
    source = PATTERNS / name
    if source.suffix != ".gz":
        return source
    file = CACHE / source.stem
    file.write_bytes(gzip.decompress(source.read_bytes()))
    return file
