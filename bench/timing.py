"""Times whole processes: lifeloom, and its peers."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", BENCH.parent / "target")).resolve()
LIFELOOM = os.environ.get("LIFELOOM", str(TARGET / "release" / "lifeloom"))
CACHE = TARGET / "bench" / "cache"
PATTERNS, RULES = Path("/usr/share/golly/Patterns"), Path("/usr/share/golly/Rules")

LIFELIB_RULES = ["b3s23", "b3678s34678", "g3b2s", "g4b2s345"]
LIFELIB_MODULUS = 1_000_000_009


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    # Nothing if the time ran out.
    output: str | None

    def __str__(self) -> str:
        return f"{'>' if self.output is None else ' '}{self.seconds * 1000:8.1f} ms {self.megabytes:5} MB"


def timed(*words: object, limit: float = 60, runs: int = 3) -> Timing:
    """The best of some runs. A slow command is run only once, since noise matters less to it."""
    peak, command = CACHE / "peak", [str(word) for word in words]
    timings: list[Timing] = []
    while len(timings) < runs and sum(timing.seconds for timing in timings) < 3:
        began = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-qf", "%M", "-o", peak, "timeout", "-k1", str(limit), *command],
            check=False,
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            cwd=CACHE,
        )
        seconds = time.perf_counter() - began
        if done.returncode and seconds < limit:
            raise RuntimeError(f"{Path(command[0]).name} exited with {done.returncode}: {done.stderr[-200:]}")
        output = None if done.returncode else done.stdout
        timings.append(Timing(seconds, int(peak.read_text()) // 1024, output))
    return min(timings, key=lambda timing: timing.seconds)


def run(file: Path, generations: int, *options: object, limit: float = 60, runs: int = 3) -> Timing:
    flags = ["--rules", RULES, "--threads", 1, "--json"]
    return timed(LIFELOOM, "run", file, "-g", generations, *flags, *options, limit=limit, runs=runs)


def golly(
    algorithm: str, file: Path, generations: int, *options: object, limit: float = 60, runs: int = 3
) -> Timing:
    step = ["-i", generations] if generations and "-i" not in options else []
    flags = ["-a", algorithm, "-M", 8000, "-s", f"{RULES}/", "-m", generations, *step]
    return timed("bgolly", *flags, *options, file, limit=limit, runs=runs)


def lifelib(engine: str, rule: str, file: Path, generations: int, *torus_side: str) -> Timing:
    return timed(lifelib_driver(), engine, rule, file, generations, *torus_side)


def lifelib_driver() -> Path:
    """lifelib is compiled for its rules and the processor, once. With LIFELOOM_SIMD=avx2 it too is held to AVX2."""
    is_held = os.environ.get("LIFELOOM_SIMD") == "avx2"
    site = CACHE / ("lifelib-avx2" if is_held else "lifelib")
    driver = site / "driver"
    if not driver.exists():
        print("compiling lifelib", file=sys.stderr)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
        subprocess.run([*pip, "--target", site, "python-lifelib==2.5.6"], check=True, capture_output=True)
        generate = f"from lifelib.autocompile import set_rules; set_rules(*{LIFELIB_RULES!r})"
        subprocess.run([sys.executable, "-c", generate], cwd=site, check=True, capture_output=True)
        if is_held:
            detector = site / "lifelib" / "avxlife" / "eors.h"
            detector.write_text(detector.read_text().replace("if (__have_avx512)", "if (false)"))
        flags = ["-O3", "-w", "-std=c++11", "-march=x86-64-v3" if is_held else "-march=native"]
        source = BENCH / "lifelib_driver.cpp"
        subprocess.run(["g++", *flags, f"-I{site}/lifelib", source, "-o", driver], check=True)
    return driver


def check_population(ours: Timing, peer: Timing) -> None:
    """Each peer prints the population last: lifelib only its remainder, and Golly a large one rounded."""
    if ours.output is None or peer.output is None:
        return
    mine, theirs = json.loads(ours.output)["population"], peer.output.split()[-1].replace(",", "")
    if theirs.isdigit() and (int(mine) - int(theirs)) % LIFELIB_MODULUS:
        raise SystemExit(f"lifeloom found {mine} cells, and its peer {theirs}")
