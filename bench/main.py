"""Runs the benchmarks. `bench/run` installs what they need, and starts this."""

import argparse
import importlib
import os
import platform
import subprocess
from collections.abc import Callable
from pathlib import Path

import collection
import jobs
import race
import scaling
import viewer
from inputs import from_golly
from timing import BENCH, CACHE, LIFELOOM


def node(script: str, *arguments: object) -> None:
    subprocess.run(
        ["node", BENCH / script, *map(str, arguments)], env={**os.environ, "LIFELOOM": LIFELOOM}, check=True
    )


# Each is given the words after its name.
GROUPS: dict[str, Callable[[list[str]], None]] = {
    "race": race.main,
    "jobs": jobs.main,
    "collection": collection.main,
    "threads": scaling.threads,
    "census": scaling.census,
    "viewer": viewer.main,
    "python": lambda words: importlib.import_module("package").main(words),
    "serve": lambda words: node("serve/run.mjs", *words),
    "page": lambda words: node("page/run.mjs", from_golly("HashLife/metapixel-galaxy.mc.gz"), *words),
}
# It measures nothing, and takes half an hour.
ON_REQUEST: dict[str, Callable[[list[str]], None]] = {"soak": lambda words: node("serve/soak.mjs", *words)}


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name = next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine()
    )
    return f"{name}, {os.cpu_count()} cores, {os.environ.get('LIFELOOM_SIMD', 'its best instructions')}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Repeats the figures in docs/performance.md."
    )
    parser.add_argument("group", nargs="?", choices=GROUPS | ON_REQUEST, help="by default all but soak")
    parser.add_argument("words", nargs="*", help="which of the group's cases; for page and soak, the minutes")
    options = parser.parse_args()
    CACHE.mkdir(parents=True, exist_ok=True)
    print(processor())
    for group in [options.group] if options.group else GROUPS:
        print(f"\n{group}", flush=True)
        (GROUPS | ON_REQUEST)[group](options.words)
