"""Soup search, here or on a Dask cluster."""

from __future__ import annotations

import secrets
from itertools import islice
from typing import TYPE_CHECKING

from ._native import Census, search

if TYPE_CHECKING:
    from distributed import Client

# A task takes some seconds at most, so that little is lost with a worker.
MOST_SOUPS_PER_TASK = 200_000
# Each task learns the common objects anew, so there are no more than keep a thread busy.
TASKS_PER_THREAD = 2


def census(
    soups: int | range = 100_000,
    *,
    seed: str | None = None,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    threads: int | None = None,
    client: Client | None = None,
) -> Census:
    """Runs Catagolue's soups, and counts what they leave. The result does not depend on where they run.

    `soups` is how many, or which. Without a `seed`, a random one is taken. With a `client`, Dask runs the
    soups, and `threads` is for each task.
    """
    numbers = range(soups) if isinstance(soups, int) else soups
    if numbers.step != 1 or not 0 <= numbers.start <= numbers.stop:
        raise ValueError("soups are a count, or a range of numbers from 0 on with no step")
    what = (f"{secrets.token_hex(6)}_" if seed is None else seed, symmetry, rule)
    if client is None:
        return search((numbers.start, numbers.stop), *what, threads)

    from distributed import as_completed

    # A wrong argument is reported from here, before any task is sent.
    total = search((0, 0), *what, 1)
    at_once = TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
    size = min(MOST_SOUPS_PER_TASK, len(numbers) // at_once + 1)
    spans = ((first, min(first + size, numbers.stop)) for first in numbers[::size])
    tasks = (client.submit(search, span, *what, threads or 1) for span in spans)
    running = as_completed(list(islice(tasks, at_once)), loop=client.loop)
    for done in running:
        total += done.result()
        running.update(islice(tasks, 1))
    return total
