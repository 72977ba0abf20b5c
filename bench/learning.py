"""The commands that make samples and nets."""

import json
from collections.abc import Iterator
from pathlib import Path

from .inputs import Setting
from .measure import Cost, Feature
from .uci import speak

WIDTH = 256


def counting(field: str, cost: Cost) -> Cost:
    cost.work = json.loads(cost.output.splitlines()[-1])[field]
    return cost


def features(setting: Setting) -> Iterator[Feature]:
    options, scholar = setting.options, setting.scholar

    def teach(count: int) -> Cost:
        words = f"teach --threads 1 --json --out out.samples --positions {count} --teacher"
        return counting("positions", scholar(words, options.teacher))

    def plain_questions(count: int) -> str:
        """The usual way to label, piped in with no driver, and with every position counted."""
        questions = (f"position fen {fen}\ngo depth 1\n" for fen in setting.positions(count))
        return "setoption name Hash value 1\n" + "".join(questions)

    def selfplay(count: int) -> Cost:
        return counting("positions", scholar(f"selfplay --json --out s --positions {count}"))

    def train(count: int) -> Cost:
        words = f"train --json --out net --width {WIDTH} --samples {count}"
        return counting("samples", scholar(words, setting.samples(count // 10)))

    def train_in_torch(_: int) -> Cost:
        """Its steady rate, without its start or its reading of the data."""
        text = setting.folder / "torch.txt"
        if not text.exists():
            scholar("data convert --out", text, setting.taught)
        peer = Path(__file__).with_name("torch_peer.py")
        rate = float(setting.run(options.torch.absolute(), peer, text, WIDTH).output)
        return Cost(1, 0, work=rate)

    def stats(count: int) -> Cost:
        return counting("positions", scholar("data stats --json", setting.samples(count)))

    plain = speak(setting, options.teacher, plain_questions)
    yield Feature("`teach`, one thread", "labels", (100, 5000, 50_000), teach, "plain", plain)
    yield Feature("`selfplay`", "labels", (100, 5000, 50_000), selfplay)
    torch = train_in_torch if options.torch else None
    yield Feature("`train`", "samples", (100_000, 3_000_000, 30_000_000), train, "PyTorch", torch)
    yield Feature("`learn`", "seconds", (1, 2, 20), lambda time: scholar(f"learn --time {time}"))
    yield Feature("`net`", "net", (1,), lambda _: scholar("net"))
    yield Feature("`data stats`", "labels", (100_000, 3_000_000, 30_000_000), stats)
    yield Feature(
        "`data convert` from PGN",
        "games",
        (1, 2000, 20_000),
        lambda games: scholar("data convert --out out.samples", setting.pgn(games, own=True)),
    )
    for name in ("bulletformat", "viriformat", "text"):

        def convert(count: int, name: str = name) -> Cost:
            words = f"data convert --json --out out --to {name}"
            return counting("positions", scholar(words, setting.samples(count)))

        yield Feature(f"`data convert` to {name}", "labels", (100_000, 200_000, 2_000_000), convert)
