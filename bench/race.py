"""Large runs beside the quickest peer, one thread each. The cases are in cases.tsv."""

import csv
from pathlib import Path
from statistics import geometric_mean

from inputs import from_golly, soup
from timing import BENCH, Timing, check_population, golly, lifelib, run


def input_file(text: str) -> Path:
    """`soup SIDE RULE`, or a path in Golly's collection."""
    if not text.startswith("soup "):
        return from_golly(text)
    _, side, rule = text.split()
    file = soup(side, rule, seed=2)
    # lifelib takes the line with the position for cells, and on a board the header alone centres them.
    bare = file.with_suffix(".bare.rle")
    bare.write_bytes(b"x =" + file.read_bytes().partition(b"x =")[2])
    return bare


def time_peer(peer: str, file: Path, generations: int, ours: Timing) -> Timing:
    """`peer` is golly:ALGORITHM or lifelib:ENGINE:RULE[:TORUS_SIDE]."""
    name, engine, *details = peer.split(":")
    if name == "golly":
        timing = golly(engine, file, generations, limit=20)
    else:
        timing = lifelib(engine, details[0], file, generations, *details[1:])
    # lifelib's torus loses a few cells while loading: the same work, but not the same answer.
    if len(details) < 2:
        check_population(ours, timing)
    return timing


def main(words: list[str]) -> None:
    ratios: dict[str, list[float]] = {}
    for case in csv.DictReader((BENCH / "cases.tsv").read_text().splitlines(), delimiter="\t"):
        if words and not {case["group"], case["name"]} & set(words):
            continue
        file, generations = input_file(case["input"]), int(case["generations"])
        ours = run(file, generations)
        peers = {peer: time_peer(peer, file, generations, ours) for peer in case["peers"].split(",")}
        peer, best = min(peers.items(), key=lambda item: item[1].seconds)
        ratio = best.seconds / ours.seconds
        print(f"{case['group']:9}{case['name']:20}{peer:30}{best}   lifeloom{ours} {ratio:6.1f}x", flush=True)
        ratios.setdefault(case["group"], []).append(ratio)
    print(
        "; ".join(f"{group} {geometric_mean(of):.1f}x (worst {min(of):.1f}x)" for group, of in ratios.items())
    )
