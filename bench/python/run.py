"""Times the package beside python-lifelib and SciPy, and on two Dask workers: run.py LARGE_PATTERN.

It needs `pip install '.[dask]' python-lifelib scipy`, and a C++ compiler for lifelib.
"""

import sys
import timeit

import lifelib
import numpy as np
from distributed import Client
from lifeloom import Pattern, census
from scipy.signal import convolve2d


def best(job, number=1, repeat=3):
    return min(timeit.repeat(job, number=number, repeat=repeat)) / number


def report(label, peer, ours):
    print(f"{label}: {peer * 1e3:.4g} ms against {ours * 1e3:.4g} ms, {peer / ours:.1f} times", flush=True)


def convolved(board, steps):
    for _ in range(steps):
        square = convolve2d(board, np.ones((3, 3), np.uint8), mode="same", boundary="wrap")
        board = ((square == 3) | ((square == 4) & (board == 1))).astype(np.uint8)
    return board


def main(path):
    session = lifelib.load_rules("b3s23")
    tree, glider = session.lifetree(n_layers=1), "bo$2bo$3o!"
    peer = best(lambda: tree.pattern(glider)[100].coords(), 2000)
    report("a glider, 100 generations", peer, best(lambda: Pattern(glider).advance(100).cells(), 2000))
    # A tree remembers its results, so each run has a new one.
    peer = best(lambda: session.lifetree(n_layers=1).load(path)[128].coords(), repeat=1)
    report(f"{path}, 128 generations", peer, best(lambda: Pattern.load(path).advance(128, threads=1).cells()))

    board = np.random.default_rng(1).integers(0, 2, (1024, 1024), np.uint8)
    ours = best(lambda: Pattern.from_array(board, "Life:T1024").advance(1000, threads=1).to_array())
    report(
        "1024 x 1024, 1000 steps; SciPy's from 50", 20 * best(lambda: convolved(board, 50), repeat=1), ours
    )

    alone = best(lambda: census(400_000, seed="bench_", threads=1), repeat=1)
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        census(100, client=client)
        report(
            "one thread and two workers",
            alone,
            best(lambda: census(400_000, seed="bench_", client=client), repeat=1),
        )


if __name__ == "__main__":
    main(sys.argv[1])
