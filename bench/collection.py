"""Every pattern that Golly ships, run for as long as its quickest algorithm needs about 50 ms.

It prints the runs that are not at least as quick as Golly's, and the mean for each folder.
"""

from pathlib import Path
from statistics import geometric_mean

from timing import PATTERNS, Timing, check_population, golly, run

ALGORITHMS = ["HashLife", "QuickLife", "Generations", "Larger than Life", "RuleLoader"]
ENDINGS = (".rle", ".mc", ".lif", ".mcl", ".gz")
LONG_ENOUGH = 0.05


def quickest(file: Path, generations: int, algorithms: list[str]) -> dict[str, Timing]:
    """Of these algorithms, those that can run the file and finish soon."""
    timings = {}
    for algorithm in algorithms:
        try:
            timings[algorithm] = golly(algorithm, file, generations, limit=8 * LONG_ENOUGH, runs=1)
        except RuntimeError:
            continue
    return {algorithm: timing for algorithm, timing in timings.items() if timing.output}


def compare(file: Path) -> float | None:
    """Golly's time over ours, unless one of the two cannot run it or it never takes long."""
    algorithms = ALGORITHMS
    for generations in [8**power for power in range(2, 9)]:
        timings = quickest(file, generations, algorithms)
        if not timings:
            return None
        peer = min(timings.values(), key=lambda timing: timing.seconds)
        if peer.seconds > LONG_ENOUGH:
            break
        algorithms = [name for name, timing in timings.items() if timing.seconds < LONG_ENOUGH]
    else:
        return None
    try:
        ours = run(file, generations, limit=5, runs=2)
    except RuntimeError:
        return None
    check_population(ours, peer)
    if ours.seconds > peer.seconds:
        print(f"  {file.name:44}{generations:9}  Golly{peer}  lifeloom{ours}", flush=True)
    return peer.seconds / ours.seconds


def main(words: list[str]) -> None:
    everything = []
    for folder in sorted(PATTERNS.iterdir()):
        files = [file for file in sorted(folder.rglob("*")) if file.suffix in ENDINGS]
        chosen = [file for file in files if not words or any(word in str(file) for word in words)]
        if ratios := [ratio for file in chosen if (ratio := compare(file))]:
            print(summary(folder.name, ratios), flush=True)
            everything += ratios
    print(summary("all", everything))


def summary(name: str, ratios: list[float]) -> str:
    return f"{name:20}{len(ratios):4} runs, mean {geometric_mean(ratios):5.1f}x, worst {min(ratios):4.1f}x"
