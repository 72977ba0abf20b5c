"""Has lichess-bot play Scholar on a mock of Lichess's API, on this machine.

lichess_bot.py ENGINE LICHESS_BOT_FOLDER

The bot keeps its default config but for the token, the address and the engine.
"""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import chess
import chess.engine
import yaml

BOT = {"id": "scholar", "name": "Scholar", "username": "Scholar", "title": "BOT", "rating": 2000}
RIVAL = {"id": "rival", "name": "Rival", "rating": 2000}
BASE_MS, INCREMENT_MS = 15_000, 0
TERMS = {
    "rated": False,
    "speed": "bullet",
    "perf": {"name": "Bullet"},
    "variant": {"key": "standard", "name": "Standard"},
    "initialFen": "startpos",
}


class Game:
    """The bot against a shallow Scholar, which it should beat."""

    def __init__(self, name, bots_color, rival):
        self.name, self.bots_color, self.rival = name, bots_color, rival
        self.board = chess.Board()
        self.left_ms = BASE_MS
        self.status = "started"
        self.updates = queue.Queue()
        self.is_over = threading.Event()
        self.turn_began = time.monotonic()

    def challenge(self):
        clock = {"type": "clock", "limit": BASE_MS // 1000, "increment": INCREMENT_MS // 1000}
        players = {"challenger": RIVAL, "destUser": BOT, "color": "white"}
        return {"id": self.name, "timeControl": clock, **players, **TERMS}

    def state(self):
        state = {"type": "gameState", "status": self.status}
        state["moves"] = " ".join(move.uci() for move in self.board.move_stack)
        state.update(wtime=self.left_ms, btime=self.left_ms, winc=INCREMENT_MS, binc=INCREMENT_MS)
        if self.board.is_checkmate():
            state["winner"] = chess.COLOR_NAMES[not self.board.turn]
        return state

    def begin(self):
        if self.bots_color == chess.BLACK:
            self.reply()
        white, black = (BOT, RIVAL) if self.bots_color == chess.WHITE else (RIVAL, BOT)
        clock = {"initial": BASE_MS, "increment": INCREMENT_MS}
        facts = {"id": self.name, "white": white, "black": black, "clock": clock, "createdAt": 0}
        self.updates.put({"type": "gameFull", "state": self.state(), **facts, **TERMS})

    def reply(self):
        self.board.push(self.rival.play(self.board, chess.engine.Limit(depth=4)).move)

    def take(self, text):
        if self.board.ply() >= 2:  # As on Lichess, the first move is free.
            self.left_ms += INCREMENT_MS - round(1000 * (time.monotonic() - self.turn_began))
        try:
            self.board.push_uci(text)
        except ValueError:
            self.status = "aborted"
        if self.settle():
            self.reply()
            self.settle()
        self.turn_began = time.monotonic()

    def settle(self):
        if self.left_ms < 0:
            self.status = "outoftime"
        elif self.board.is_game_over(claim_draw=True):
            self.status = "mate" if self.board.is_checkmate() else "draw"
        self.updates.put(self.state())
        if self.status != "started":
            self.updates.put(None)
            self.is_over.set()
        return self.status == "started"


class Lichess(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    events = queue.Queue()
    games = {}

    def do_GET(self):
        path = self.path.split("?")[0]
        if path == "/api/stream/event":
            return self.stream(self.events)
        if path.startswith("/api/bot/game/stream/"):
            game = self.games[path.split("/")[-1]]
            game.begin()
            return self.stream(game.updates)
        answers = {
            "/api/account": {**BOT, "perfs": {}},
            "/api/account/playing": {"nowPlaying": []},
            "/api/users/status": [{"online": True}],
        }
        self.answer(answers.get(path, {}))

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        match self.path.split("?")[0].split("/")[2:]:
            case ["token", "test"]:
                return self.answer({body: {"scopes": "bot:play"}})
            case ["challenge", name, "accept"]:
                self.events.put({"type": "gameStart", "game": {"id": name, "opponent": RIVAL}})
            case ["bot", "game", name, "move", move]:
                self.games[name].take(move)
        self.answer({"ok": True})

    def answer(self, value):
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def stream(self, source):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        line = b"\n"
        while line:
            try:
                item = source.get(timeout=1)
                line = json.dumps(item).encode() + b"\n" if item else b""
            except queue.Empty:
                line = b"\n"
            try:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
            except OSError:
                return

    def log_message(self, *_):
        pass


def start_bot(engine, source, port, scratch):
    config = yaml.safe_load((source / "config.yml.default").read_text())
    config.update(token="mock", url=f"http://127.0.0.1:{port}/")
    config["engine"].update(dir=str(engine.parent), name=engine.name)
    (scratch / "config.yml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "lichess-bot.py", "-v", "--disable_auto_logging"]
    command += ["--config", scratch / "config.yml", "--logfile", scratch / "log"]
    environment = {**os.environ, "no_proxy": "127.0.0.1"}
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, cwd=source, env=environment, stdout=quiet, start_new_session=True
    )


def main():
    engine, source = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    server = ThreadingHTTPServer(("127.0.0.1", 0), Lichess)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        bot = start_bot(engine, source, server.server_port, Path(folder))
        try:
            with chess.engine.SimpleEngine.popen_uci(engine) as rival:
                for color in chess.COLORS:
                    game = Lichess.games[f"game{color:d}"] = Game(f"game{color:d}", color, rival)
                    Lichess.events.put({"type": "challenge", "challenge": game.challenge()})
                    assert game.is_over.wait(90), (Path(folder) / "log").read_text()[-3000:]
                    print(f"lichess-bot: {game.status} after {game.board.ply()} plies")
                    assert game.status == "mate" and game.board.turn != color
        finally:
            os.killpg(bot.pid, signal.SIGKILL)
        log = (Path(folder) / "log").read_text()
    assert "<< ponderhit" in log and " wdl " in log and " ERROR " not in log, log[-3000:]
    print(f"lichess-bot: {log.count('<< ponderhit')} ponder hits, no fault")


main()
