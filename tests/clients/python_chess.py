"""Drives Scholar with python-chess: analysis, Chess960, and games in which both sides ponder.

python_chess.py ENGINE [GAMES]
"""

import logging
import random
import sys
import time

import chess
import chess.engine

BASE, INCREMENT = 1.0, 0.01


class Listener(logging.Handler):
    """python-chess logs every line, and only logs what it cannot parse."""

    ponder_hits = 0
    complaints = []

    def emit(self, record):
        self.ponder_hits += record.getMessage().endswith("<< ponderhit")
        if record.levelno >= logging.WARNING:
            self.complaints.append(record.getMessage())


def check_analysis(engine):
    options = {"UCI_ShowWDL": True}
    lines = engine.analyse(chess.Board(), chess.engine.Limit(depth=8), multipv=3, options=options)
    assert len({line["pv"][0] for line in lines}) == 3
    assert all(line["wdl"].relative.total() == 1000 for line in lines)
    mate = engine.analyse(chess.Board("k7/8/2K5/8/8/8/8/6R1 w - - 0 1"), chess.engine.Limit(mate=2))
    assert mate["score"].relative == chess.engine.Mate(2)
    board = chess.Board.from_chess960_pos(100)
    while not board.is_game_over():
        board.push(engine.play(board, chess.engine.Limit(depth=4)).move)


def play(engines, number):
    """An illegal move or a crash raises an error of python-chess's own."""
    board = chess.Board()
    picker = random.Random(number)
    for _ in range(4):
        board.push(picker.choice(list(board.legal_moves)))
    left = {chess.WHITE: BASE, chess.BLACK: BASE}
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        limit = chess.engine.Limit(
            white_clock=left[chess.WHITE],
            black_clock=left[chess.BLACK],
            white_inc=INCREMENT,
            black_inc=INCREMENT,
        )
        start = time.monotonic()
        move = engines[board.turn].play(board, limit, game=number, ponder=True).move
        left[board.turn] -= time.monotonic() - start
        assert left[board.turn] >= 0, f"game {number}: lost on time in {board.fen()}"
        left[board.turn] += INCREMENT
        board.push(move)
    for engine in engines:
        engine.ping()  # This ends its pondering.


def main():
    games = int(sys.argv[2]) if len(sys.argv) > 2 else 2
    listener = Listener()
    chess.engine.LOGGER.addHandler(listener)
    chess.engine.LOGGER.setLevel(logging.DEBUG)
    start = chess.engine.SimpleEngine.popen_uci
    with start(sys.argv[1]) as black, start(sys.argv[1]) as white:
        check_analysis(white)
        for number in range(games):
            play([black, white], number)
    assert not listener.complaints, listener.complaints
    assert listener.ponder_hits > 0
    print(f"python-chess: {games} games, {listener.ponder_hits} ponder hits, no fault")


main()
