"""The Python package beside python-lifelib and SciPy, and on two Dask workers."""

import timeit
from collections.abc import Callable

import lifelib
import numpy as np
from distributed import Client
from inputs import from_golly, soup
from lifeloom import Pattern, census
from numpy.typing import NDArray
from scipy.signal import convolve2d

Job = Callable[[], object]


def best(job: Job) -> float:
    timer = timeit.Timer(job)
    number, seconds = timer.autorange()
    return min([seconds, *timer.repeat(2 if seconds < 1 else 0, number)]) / number


def compare(label: str, peer: Job, ours: Job, scale: float = 1) -> None:
    theirs, mine = scale * best(peer), best(ours)
    print(
        f"{label:48} peer {theirs * 1e3:9.3f} ms, lifeloom {mine * 1e3:9.3f} ms {theirs / mine:7.1f}x",
        flush=True,
    )


def convolved(board: NDArray[np.uint8], steps: int) -> NDArray[np.uint8]:
    for _ in range(steps):
        square = convolve2d(board, np.ones((3, 3), np.uint8), mode="same", boundary="wrap")
        board = ((square == 3) | ((square == 4) & (board == 1))).astype(np.uint8)
    return board


def beside_lifelib() -> None:
    session = lifelib.load_rules("b3s23")
    tree, glider = session.lifetree(n_layers=1), "bo$2bo$3o!"
    compare(
        "a glider: load, 100 generations, cells",
        lambda: tree.pattern(glider)[100].coords(),
        lambda: Pattern(glider).advance(100).cells(),
    )
    # A tree remembers its results, so each run has a new one.
    galaxy = str(from_golly("HashLife/metapixel-galaxy.mc.gz"))
    compare(
        "7 million cells: load, 128 generations, cells",
        lambda: session.lifetree(n_layers=1).load(galaxy)[128].coords(),
        lambda: Pattern.load(galaxy).advance(128, threads=1).cells(),
    )
    for side in [16, 316, 1000]:
        step_singly(side, str(soup(side, ending="mc")), session.lifetree)


def step_singly(side: int, file: str, new_tree: Callable[..., "lifelib.pythlib.session.Lifetree"]) -> None:
    def theirs() -> list[int]:
        pattern = new_tree(n_layers=1).load(file)
        return [(pattern := pattern[1]).population for _ in range(100)]

    def ours() -> list[int]:
        pattern = Pattern.load(file)
        return [(pattern := pattern.advance(1, threads=1)).population for _ in range(100)]

    compare(f"a soup of {side}: 100 single steps", theirs, ours)


def beside_scipy(side: int, steps: int) -> None:
    board, sampled = np.random.default_rng(1).integers(0, 2, (side, side), np.uint8), min(steps, 20)
    compare(
        f"an array of {side}, {steps} steps (SciPy from {sampled})",
        lambda: convolved(board, sampled),
        lambda: Pattern.from_array(board, f"Life:T{side}").advance(steps, threads=1).to_array(),
        steps / sampled,
    )


def main(_: list[str]) -> None:
    beside_lifelib()
    for side, steps in [(32, 1), (1024, 1), (3238, 1), (1024, 1000)]:
        beside_scipy(side, steps)
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        census(100, client=client)
        compare(
            "400,000 soups: one thread, two Dask workers",
            lambda: census(400_000, seed="bench_", threads=1),
            lambda: census(400_000, seed="bench_", client=client),
        )
