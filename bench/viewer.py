"""The viewer in a pseudo-terminal of 200 × 50: its frames a second, and how soon it answers a key."""

import os
import pty
import select
import subprocess
import termios
import time

from inputs import GLIDER, scattered, soup
from timing import LIFELOOM

SECONDS, KEYS = 2, 10
# Writes that follow each other more closely than this are parts of one frame.
QUIET = 0.003


def watch(terminal: int, seconds: float, until: bytes | None = None) -> list[float]:
    """The time at which each frame began, from now, until the time is up or a text has been seen."""
    began, frames, last, seen = time.perf_counter(), [], -1.0, b""
    while (left := began + seconds - time.perf_counter()) > 0 and not (until and until in seen):
        if select.select([terminal], [], [], left)[0]:
            seen = seen[-100:] + os.read(terminal, 1 << 20)
            now = time.perf_counter() - began
            frames += [now] if now - last > QUIET else []
            last = now
    return frames


def measure(name: str, *arguments: object) -> None:
    terminal, screen = pty.openpty()
    termios.tcsetwinsize(screen, (50, 200))
    began = time.perf_counter()
    with subprocess.Popen(
        ["setsid", "--ctty", LIFELOOM, "play", *map(str, arguments)],
        stdin=screen,
        stdout=screen,
        env={**os.environ, "TERM": "xterm-256color"},
    ) as viewer:
        watch(terminal, 30, b"B3/S23")
        opened = time.perf_counter() - began
        rate, slowest = len(watch(terminal, SECONDS)) / SECONDS, 0.0
        for _ in range(KEYS):
            pressed = time.perf_counter()
            os.write(terminal, b"?")
            watch(terminal, 5, b"undo")
            slowest = max(slowest, time.perf_counter() - pressed)
            os.write(terminal, b"?")
            watch(terminal, 0.05)
        viewer.kill()
    print(
        f"{name:36} opens in {opened * 1000:4.0f} ms, {rate:3.0f} frames a second, a key in {slowest * 1000:.1f} ms"
    )


def main(_: list[str]) -> None:
    for speed in ["60", "max"]:
        for side in [64, 1300, 4096]:
            measure(
                f"a soup of {side}, --speed {speed}", soup(side, f"B3/S23:T{side},{side}"), "--speed", speed
            )
        measure(f"10,000 far gliders, --speed {speed}", scattered(GLIDER, 10_000, 10**6), "--speed", speed)
