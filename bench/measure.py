"""Runs a feature and its peer in turns, and makes a row of the table."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HEADING = (
    "| Feature | Sizes | Milliseconds | MiB | Growth | Peer | Times as fast |\n"
    "|---|---|---|---|---|---|---|"
)


class Failed(Exception):
    """A program that failed has no speed."""


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output: str = ""
    # What was really done, where that differs from the size that was asked for.
    work: float | None = None

    def seconds_each(self, size: int) -> float:
        return self.seconds / (self.work or size)


Trial = Callable[[int], Cost]


@dataclass
class Feature:
    name: str
    unit: str
    sizes: tuple[int, ...]
    trial: Trial
    peer_name: str = ""
    peer: Trial | None = None


def run(*words: object, folder: Path, script: str = "") -> Cost:
    """From a program's start to its end, with `script` as its input, in a new folder."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        here = Path(name)
        (here / "input").write_text(script)
        # A child of this process would count this process's memory as its own.
        command = ["/usr/bin/time", "--format=%M", "--output=peak", *map(str, words)]
        with open(here / "input") as source, open(here / "output", "w") as sink:
            start = time.perf_counter()
            ended = subprocess.run(
                command, cwd=here, stdin=source, stdout=sink, stderr=subprocess.PIPE, text=True
            )
            seconds = time.perf_counter() - start
        if ended.returncode != 0:
            raise Failed(f"{' '.join(command[3:])} failed:\n{ended.stderr[-2000:]}")
        output = (here / "output").read_text(errors="replace")
        return Cost(seconds, int((here / "peak").read_text()) / 1024, output)


def short(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.3g}"


def measure(feature: Feature, rounds: int) -> str:
    costs: list[Cost] = []
    ratios: list[float] = []
    for size in feature.sizes:
        ours: list[Cost] = []
        turns: list[float] = []
        # Shared machines speed up and slow down, so the two take turns.
        for _ in range(rounds):
            ours.append(feature.trial(size))
            if feature.peer:
                turns.append(feature.peer(size).seconds_each(size) / ours[-1].seconds_each(size))
        costs.append(sorted(ours, key=lambda cost: cost.seconds)[rounds // 2])
        ratios += [statistics.median(turns)] if turns else []
    each = [cost.seconds_each(size) for cost, size in zip(costs, feature.sizes)]
    cells = [
        feature.name,
        f"{', '.join(map(short, feature.sizes))} {feature.unit}",
        ", ".join(f"{cost.seconds * 1000:.0f}" for cost in costs),
        ", ".join(f"{cost.mebibytes:.0f}" for cost in costs),
        f"{each[-1] / each[-2]:.2f}" if len(each) > 1 else "",
        feature.peer_name if feature.peer else "",
        ", ".join(f"{ratio:.{1 if ratio < 10 else 0}f}" for ratio in ratios),
    ]
    return f"| {' | '.join(cells)} |"
