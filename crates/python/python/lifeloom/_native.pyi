from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Census", "Pattern", "search"]

_Path: TypeAlias = str | PathLike[str]

@final
class Pattern:
    """Cells with their rule and generation. It never changes. x grows to the right, and y downwards."""

    def __new__(cls, text: str = "b!", rule: str | None = None) -> Pattern:
        """From a name of the catalogue, an apgcode, a census's sample soup, or the text of any format."""

    @staticmethod
    def load(path: _Path, rule: str | None = None, rules: Sequence[_Path] = ...) -> Pattern:
        """From a file. `rules` are folders of rule files."""

    @staticmethod
    def from_array(board: ArrayLike, rule: str = "B3/S23") -> Pattern:
        """From states indexed by [y, x]. It starts at (0, 0), or is centred on the rule's board."""

    @staticmethod
    def from_cells(cells: ArrayLike, rule: str = "B3/S23") -> Pattern:
        """From the x and y of each live cell."""

    def save(self, path: _Path) -> None:
        """Replaces a file in one step. Its ending picks the format."""

    def rle(self) -> str: ...
    def to_array(self) -> NDArray[np.uint8]:
        """The states by [y, x], of the whole board or else of the box around the cells."""

    def cells(self) -> NDArray[np.int64]:
        """A row of x and y for each live cell, in no promised order."""

    @property
    def population(self) -> int: ...
    @property
    def generation(self) -> int: ...
    @property
    def rule(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def bounds(self) -> tuple[int, int, int, int] | None:
        """The left, top, right and bottom cells, edges included."""

    def advance(
        self, generations: int = ..., *, threads: int | None = None, memory: int | None = None
    ) -> Pattern:
        """This many generations later, by default one. `memory` is in bytes."""

    def shift(self, dx: int, dy: int) -> Pattern: ...
    def rotate(self, turns: int = 1) -> Pattern:
        """Clockwise quarter turns about the cell (0, 0)."""

    def mirror(self) -> Pattern:
        """With each x as -x."""

    def with_rule(self, rule: str) -> Pattern: ...
    def identify(self, limit: int | None = None) -> dict[str, Any]:
        """What `lifeloom identify --json` gives."""

    def trace(self, generations: int = 4) -> dict[str, Any]:
        """What `lifeloom trace --json` gives."""

    def __or__(self, other: Pattern, /) -> Pattern: ...
    def __and__(self, other: Pattern, /) -> Pattern: ...
    def __sub__(self, other: Pattern, /) -> Pattern: ...
    def __xor__(self, other: Pattern, /) -> Pattern: ...
    @overload
    def __getitem__(self, place: tuple[int, int], /) -> int: ...
    @overload
    def __getitem__(self, place: tuple[slice, int | slice] | tuple[int, slice], /) -> Pattern: ...
    def __bool__(self) -> bool: ...
    def _repr_png_(self) -> bytes: ...

@final
class Census:
    """What some soups leave. `+` merges two that have no soup in common."""

    def __new__(cls, json: str) -> Census:
        """From `to_json`, or from the command's `--json` or `--state`."""

    def to_json(self) -> str: ...
    @property
    def soups(self) -> int: ...
    @property
    def counts(self) -> dict[str, int]:
        """By apgcode, the commonest first."""

    @property
    def samples(self) -> dict[str, list[str]]:
        """For each apgcode, the first soups that leave it. `Pattern` takes each."""

    @property
    def long_lived(self) -> dict[str, int]:
        """The soups that took longest, each with a generation by which it had settled."""

    def __add__(self, other: Census, /) -> Census: ...

def search(soups: tuple[int, int], seed: str, symmetry: str, rule: str, threads: int | None) -> Census: ...
