"""What a second thread gains, and how quick soup search is."""

import json
from statistics import median

from inputs import soup
from timing import LIFELOOM, timed

SEARCHES = [
    (200_000, "--threads 1"),
    (400_000, "--threads 2"),
    (40_000, "--threads 1 --symmetry C2_4"),
    (40_000, "--threads 1 --symmetry D8_1"),
    (20_000, "--threads 1 --rule HighLife"),
    (20_000, "--threads 1 --rule tlife"),
    (20_000, "--threads 1 --rule B3678/S34678"),
]


def threads(_: list[str]) -> None:
    for name, file, generations in [
        ("7392 torus", soup(7392, "B3/S23:T7392,7392"), 512),
        ("4096 soup on the plane", soup(4096), 2048),
    ]:
        command = [LIFELOOM, "run", file, "-g", generations, "--json", "--threads"]
        one, two = (median(stepping_time(*command, count) for _ in range(15)) for count in (1, 2))
        print(f"{name:24} one thread {one * 1000:6.1f} ms, two {two * 1000:6.1f} ms, {one / two:.2f}x")


def stepping_time(*command: object) -> float:
    return float(json.loads(timed(*command, runs=1).output or "")["seconds"])


def census(_: list[str]) -> None:
    for soups, options in SEARCHES:
        timing = timed(LIFELOOM, "census", "--seed", "bench_", "-n", soups, *options.split())
        print(f"{options:34}{soups / timing.seconds:8.0f} soups a second, {timing.megabytes} MB", flush=True)
