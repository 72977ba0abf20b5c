"""The engine, over UCI."""

import re
from collections.abc import Callable, Iterator

from .inputs import Setting
from .measure import Cost, Failed, Feature, Trial

Script = Callable[[int], str]
Count = Callable[[str], float | None]


def nodes_searched(output: str) -> float:
    """From the last report before each move."""
    reports = (re.findall(r" nodes (\d+)", search) for search in output.split("bestmove"))
    return sum(int(nodes[-1]) for nodes in reports if nodes)


def leaves_counted(output: str) -> float:
    return sum(map(int, re.findall(r"Nodes searched: (\d+)", output)))


def speak(setting: Setting, engine: str, script: Script, count: Count = lambda _: None) -> Trial:
    def trial(size: int) -> Cost:
        # `ucinewgame` waits for the last search.
        cost = setting.run(engine, script=f"uci\n{script(size)}\nucinewgame\nisready\nquit\n")
        if "error" in cost.output or "readyok" not in cost.output:
            raise Failed(f"{engine} answered:\n{cost.output[-2000:]}")
        cost.work = count(cost.output)
        return cost

    return trial


def features(setting: Setting) -> Iterator[Feature]:
    scholar, reference = setting.options.scholar, setting.options.reference

    def each_position(go: str, *options: str) -> Script:
        settings = "".join(f"setoption name {o.replace('=', ' value ')}\n" for o in options)
        return lambda count: settings + "".join(
            f"position fen {fen}\ngo {go}\n" for fen in setting.positions(count)
        )

    def long_game(plies: int) -> str:
        return f"position startpos moves {'g1f3 g8f6 f3g1 f6g8 ' * (plies // 4)}\ngo depth 1"

    def hash_of(mebibytes: int) -> str:
        return f"setoption name Hash value {mebibytes}\ngo depth 1"

    search = "nodes 100000"
    rows: list[tuple[str, str, tuple[int, ...], Script, Count]] = [
        ("start", "start", (1,), lambda _: "", lambda _: None),
        ("search", "positions", (1, 4, 40), each_position(search), nodes_searched),
        (
            "two threads",
            "positions",
            (1, 4, 40),
            each_position(search, "Threads=2"),
            nodes_searched,
        ),
        ("five lines", "positions", (1, 4, 40), each_position(search, "MultiPV=5"), nodes_searched),
        ("`go perft 4`", "positions", (1, 60, 600), each_position("perft 4"), leaves_counted),
        ("a long game", "plies", (8, 1000, 10_000), long_game, lambda _: None),
        ("`Hash`", "MiB", (1, 100, 1000), hash_of, lambda _: None),
    ]
    for name, unit, sizes, script, count in rows:
        ours, theirs = (speak(setting, engine, script, count) for engine in (scholar, reference))
        yield Feature(f"UCI: {name}", unit, sizes, ours, "reference", theirs)

    level = each_position("movetime 1000", "UCI_LimitStrength=true")
    yield Feature("UCI: level 1500", "moves", (1, 30, 300), speak(setting, scholar, level))
    for name in ("textbook", "puct"):
        classic = each_position("nodes 20000", f"Search={name}")
        yield Feature(f"UCI: `{name}`", "positions", (1, 3, 30), speak(setting, scholar, classic))
    openings = speak(setting, scholar, lambda count: f"genfens {count} seed 1 book None")
    yield Feature("UCI: `genfens`", "openings", (1, 20, 200), openings)
