"""Every command and format at three sizes: tiny, usual, and ten times the usual work.

A row has each size's time, Golly's time over ours where Golly can do the job, and the growth from usual to tenfold.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inputs import BLINKER, GLIDER, of_cells, scattered, soup
from timing import LIFELOOM, Timing, check_population, golly, run, timed

# A job's result is our time and the peer's.
Result = tuple[Timing, Timing | None]
LIMIT = 8
SIDES = (32, 1000, 3162)
LENGTHS = (100, 100_000, 1_000_000)
COUNTS = (10, 10_000, 100_000)


class Job(NamedTuple):
    name: str
    sizes: tuple[int, int, int]
    time: Callable[[int], Result]


def command(*words: object) -> Result:
    return timed(LIFELOOM, *words, limit=LIMIT), None


def advance(file: Path, generations: int, algorithms: str = "QuickLife,HashLife") -> Result:
    ours = run(file, generations, limit=LIMIT)
    peers = [golly(name, file, generations, limit=2) for name in algorithms.split(",") if name]
    for peer in peers:
        check_population(ours, peer)
    return ours, min(peers, key=lambda peer: peer.seconds, default=None)


def step_singly(file: Path, generations: int, algorithm: str = "QuickLife") -> Result:
    """Both programs give the population of every generation."""
    ours = run(file, generations, "--plot", "out.csv", limit=LIMIT)
    return ours, golly(algorithm, file, generations, "-i", 1, limit=LIMIT)


def write(file: Path, ending: str) -> Result:
    ours = run(file, 1, "-o", f"out.{ending}", limit=LIMIT)
    algorithm = {"rle": "QuickLife", "mc": "HashLife"}.get(ending.removesuffix(".gz"))
    return ours, golly(algorithm, file, 1, "-o", f"peer.{ending}", limit=LIMIT) if algorithm else None


def read_soup(ending: str, side: int) -> Result:
    return advance(soup(side, ending=ending), 0, "HashLife" if "mc" in ending else "QuickLife")


def write_soup(ending: str, side: int) -> Result:
    return write(soup(side), ending)


def write_sparse(ending: str, count: int) -> Result:
    return write(scattered(BLINKER, count, 10**6), ending)


def run_board(board: str, length: int) -> Result:
    """`board` has {} for its long side."""
    size = board[1:].replace("*", "").replace(",", "x").format(length)
    return advance(soup(size, "B3/S23:" + board.format(length)), 200, "QuickLife")


def run_family(rule: str, algorithm: str, side: int) -> Result:
    return advance(soup(side, rule), 100, algorithm)


def jobs() -> Iterator[Job]:
    for ending in ["rle", "rle.gz", "mc", "mc.gz", "cells", "lif"]:
        yield Job(f"read {ending}", SIDES, partial(read_soup, ending))
    for ending in ["rle", "rle.gz", "mc", "mc.gz", "cells", "lif", "png", "svg"]:
        yield Job(f"write {ending}", SIDES, partial(write_soup, ending))
    for ending in ["rle", "mc", "lif", "png"]:
        yield Job(f"write sparse {ending}", COUNTS, partial(write_sparse, ending))
    yield Job("write gif", SIDES, lambda n: command("run", soup(n), "-g", 100, "-o", "out.gif"))
    yield Job(
        "write plot", (10, 1000, 10_000), lambda n: command("run", "acorn", "-g", n, "--plot", "out.svg")
    )

    yield Job("step soup", SIDES, lambda n: step_singly(soup(n), 500))
    yield Job("step torus", SIDES, lambda n: step_singly(soup(n, f"B3/S23:T{n},{n}"), 500))
    yield Job("step ash", (100, 1000, 10_000), lambda n: step_singly(soup(256), n))
    yield Job("step sparse", COUNTS, lambda n: step_singly(scattered(GLIDER, n, 10**6), 100))
    yield Job("step Generations", SIDES, lambda n: step_singly(soup(n, "345/2/4"), 20, "Generations"))

    for name, board in [("wide", "T{},4"), ("tall", "T4,{}"), ("walled", "P{},8"), ("Klein", "K8*,{}")]:
        yield Job(f"thin {name} board", LENGTHS, partial(run_board, board))
    yield Job("thin soup", LENGTHS, lambda n: advance(soup(f"{n}x8"), 500))
    yield Job("thin line", LENGTHS, lambda n: advance(of_cells((x, 0) for x in range(n)), 500))
    yield Job("thin diagonal", LENGTHS, lambda n: advance(of_cells((x, x) for x in range(n)), 500))
    yield Job("sparse read", COUNTS, lambda n: advance(scattered(GLIDER, n, 10**8), 0))
    yield Job("sparse gliders", COUNTS, lambda n: advance(scattered(GLIDER, n, 10**6), 1000))
    yield Job("sparse blinkers", COUNTS, lambda n: advance(scattered(BLINKER, n, 10**8), 10**6))
    torus = "B3/S23:T100000,100000"
    yield Job("sparse torus", COUNTS, lambda n: advance(scattered(GLIDER, n, 10**5, torus), 100, "QuickLife"))
    yield Job(
        "sparse long run", (10**3, 10**6, 10**7), lambda n: advance(of_cells(GLIDER, torus), n, "QuickLife")
    )

    for rule, algorithm in [
        ("B36/S23", "QuickLife"),
        ("B2-a/S12", "QuickLife"),
        ("B2/S34H", "QuickLife"),
        ("B0123478/S34678", "QuickLife"),
        ("345/2/4", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("LifeHistory", "RuleLoader"),
    ]:
        yield Job(f"rule {rule[:15]}", (32, 500, 1581), partial(run_family, rule, algorithm))

    yield Job("trace", (4, 1000, 10_000), lambda n: command("trace", "pulsar", "-g", n, "-o", "out.json"))
    yield Job("identify soup", (16, 200, 632), lambda n: command("identify", soup(n)))
    yield Job("identify sparse", COUNTS, lambda n: command("identify", scattered(BLINKER, n, 10**6)))
    yield Job("identify torus", (16, 200, 632), lambda n: command("identify", soup(n, f"B3/S23:T{n},{n}")))
    yield Job(
        "census", (10, 3000, 30_000), lambda n: command("census", "-n", n, "--seed", "a_", "--threads", 1)
    )


def main(words: list[str]) -> None:
    for job in jobs():
        if words and not any(word in job.name for word in words):
            continue
        results = [job.time(size) for size in job.sizes]
        columns = [f"{ours}{ratio(ours, peer):>9}" for ours, peer in results]
        growth = results[2][0].seconds / results[1][0].seconds
        print(f"{job.name:22}{' |'.join(columns)} | grows {growth:4.1f}x", flush=True)


def ratio(ours: Timing, peer: Timing | None) -> str:
    return "" if peer is None else f"{'>' if peer.output is None else ''}{peer.seconds / ours.seconds:.1f}x"
