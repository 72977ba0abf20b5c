"""The commands that read games and play matches."""

import re
from collections.abc import Iterator

from .inputs import Setting
from .measure import Cost, Feature
from .uci import speak

PGN_EXTRACT = "/usr/games/pgn-extract"
REVIEW_NODES = 10_000


def reading(setting: Setting) -> Iterator[Feature]:
    def beside_pgn_extract(command: str, *peer_flags: str) -> Feature:
        return Feature(
            f"`{command}`",
            "games",
            (1, 2000, 20_000),
            lambda count: scholar(command, pgn(count)),
            f"`{' '.join(['pgn-extract', *peer_flags])}`",
            lambda count: setting.run(PGN_EXTRACT, "-s", *peer_flags, pgn(count)),
        )

    scholar, pgn = setting.scholar, setting.pgn
    yield beside_pgn_extract("pgn --to fen", "-r")
    yield beside_pgn_extract("pgn")
    yield Feature("`wdl`", "games", (10, 100, 1000), lambda n: scholar("wdl", pgn(n, own=True)))


def coaching(setting: Setting) -> Iterator[Feature]:
    def same_searches(count: int) -> str:
        games = setting.scholar("pgn --to uci", setting.pgn(count)).output.splitlines()
        moves = [game.partition(" moves ") for game in games]
        return "".join(
            f"position {start} moves {' '.join(line.split()[:ply])}\ngo nodes {REVIEW_NODES}\n"
            for start, _, line in moves
            for ply in range(len(line.split()) + 1)
        )

    scholar = setting.scholar
    yield Feature(
        "`review`, one thread",
        "games",
        (1, 2, 10),
        lambda count: scholar(f"review --threads 1 --nodes {REVIEW_NODES}", setting.pgn(count)),
        "reference",
        speak(setting, setting.options.reference, same_searches),
    )
    yield Feature(
        "`explain`", "position", (1,), lambda _: scholar("explain", *setting.positions(1))
    )
    yield Feature(
        "`tree`",
        "nodes",
        (100, 100_000, 1_000_000),
        lambda nodes: scholar(f"tree --nodes {nodes}", *setting.positions(1)),
    )
    yield Feature(
        "`levels`",
        "positions",
        (1, 20, 200),
        lambda count: scholar(f"levels --positions {count}", setting.pgn(50, own=True)),
    )


def playing(setting: Setting) -> Iterator[Feature]:
    options, scholar = setting.options, setting.scholar

    def match(games: int, *runner: str) -> Cost:
        book = setting.write("book.epd", "\n".join(setting.positions(games)))
        flags = f"-engine name=a -engine name=b -rounds {games // 2} -pgnout file=g.pgn -each"
        each = (f"cmd={options.scholar}", "nodes=1", "option.Hash=1")
        return setting.run(
            *runner, *flags.split(), *each, "-openings", f"file={book}", "format=epd"
        )

    def suite(count: int) -> Cost:
        problems = (" ".join(fen.split()[:4]) + " dm 0;\n" for fen in setting.positions(count))
        return scholar("suite --nodes 1000 --quiet -", script="".join(problems))

    def tune(pairs: int) -> Cost:
        rows = setting.write("rows.csv", "MultiPV, int, 2, 1, 3, 1, 0.002\n")
        words = f"tune --nodes 100 --pairs {pairs} --state state --option Hash=1 --engine"
        return scholar(words, options.scholar, rows)

    def perft(depth: int) -> Cost:
        cost = scholar(f"perft {depth}")
        cost.work = int(re.findall(r"\d+", cost.output)[-1])
        return cost

    yield Feature(
        "`match`, one-node moves",
        "games",
        (2, 60, 600),
        lambda games: match(games, options.scholar, "match"),
        "fastchess",
        (lambda games: match(games, options.fastchess)) if options.fastchess else None,
    )
    yield Feature("`suite`", "problems", (1, 100, 1000), suite)
    yield Feature("`rate`", "games", (2, 4, 40), lambda n: scholar(f"rate --depth 1 --games {n}"))
    yield Feature(
        "`compare`",
        "games",
        (2, 4, 40),
        lambda games: scholar(f"compare starter turtlebot --nodes 500 --games {games}"),
    )
    yield Feature("`tune`", "pairs", (1, 5, 50), tune)
    yield Feature("`perft`", "plies", (3, 5, 6), perft)


def features(setting: Setting) -> Iterator[Feature]:
    for group in (reading, coaching, playing):
        yield from group(setting)
