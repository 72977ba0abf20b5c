"""Times every feature on three sizes of input, beside its peer. Run nothing else meanwhile."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from . import commands, learning, page, uci
from .inputs import Setting
from .measure import HEADING, Failed, measure

PARTS = {
    "engine": uci.features,
    "learning": learning.features,
    "match": commands.features,
    "page": page.features,
}


def existing(text: str) -> str:
    """A file by its whole path, since every program runs in a scratch folder."""
    return str(Path(text).resolve()) if Path(text).is_file() else text


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run peers", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--only", default="", help="features whose names hold this text")
    parser.add_argument("--scholar", type=existing, required=True, help=argparse.SUPPRESS)
    stockfish = "/usr/games/stockfish"
    parser.add_argument("--reference", type=existing, default=stockfish, help="the peer engine")
    parser.add_argument("--teacher", type=existing, default=stockfish)
    parser.add_argument("--fastchess", type=existing, help="the peer match runner")
    parser.add_argument("--torch", type=Path, help="a Python that has PyTorch")
    parser.add_argument("--pgn", type=existing, help="games to use (default: new ones of its own)")
    parser.add_argument("--rounds", type=int, default=3, help="turns each; the median counts")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="of the inputs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")

    print(f"seed {options.seed}\n\n{HEADING}")
    with tempfile.TemporaryDirectory(prefix="scholar-peers-") as folder:
        setting = Setting(options, Path(folder))
        try:
            for part in options.parts or PARTS:
                for feature in PARTS[part](setting):
                    if options.only in feature.name:
                        print(measure(feature, max(1, options.rounds)), flush=True)
            if "page" in (options.parts or PARTS) and not options.only:
                page.time_in_browser(setting)
        except Failed as failure:
            print(failure, file=sys.stderr)
            return 1
    return 0


sys.exit(main())
