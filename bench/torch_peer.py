"""Prints the samples a second at which PyTorch trains Scholar's net: torch_peer.py TEXT WIDTH

The inputs are encoded beforehand, and the faster of a sparse and a dense first layer counts.
"""

import itertools
import sys
import time
from collections.abc import Callable

import torch
from torch.nn import functional

BATCH = 16384
STEPS = 5
PIECES = "PpNnBbRrQqKk"


def rows_of(fen: str) -> list[list[int]]:
    """For the side to move, and for the other."""
    board, mover = fen.split()[:2]
    cells = "".join("." * int(c) if c.isdigit() else c for c in board.replace("/", ""))
    men = [(PIECES.index(c), i ^ 56) for i, c in enumerate(cells) if c != "."]
    views = []
    for color in (0, 1) if mover == "w" else (1, 0):
        flip = 56 * color | (7 if cells.index("Kk"[color]) % 8 >= 4 else 0)
        views.append([(piece ^ color) * 64 + (square ^ flip) for piece, square in men])
    return views


def main() -> None:
    width = int(sys.argv[2])
    with open(sys.argv[1]) as lines:
        samples = [line.split(" | ") for line in itertools.islice(lines, BATCH)]
    views = [view for fen, _, _ in samples for view in rows_of(fen)]
    rows = torch.tensor([row for view in views for row in view])
    sizes = torch.tensor([len(view) for view in views])
    offsets = sizes.cumsum(0) - sizes
    dense = torch.zeros(len(views), 768)
    dense[torch.repeat_interleave(sizes), rows] = 1
    buckets = (sizes[::2, None] - 1) // 4
    scores = [int(score) * (1 if " w " in fen else -1) for fen, score, _ in samples]
    targets = torch.sigmoid(torch.tensor(scores)[:, None] / 150)

    inputs = torch.nn.Parameter(0.03 * torch.randn(768, width))
    biases = torch.nn.Parameter(torch.full([width], 0.1))
    output = torch.nn.Linear(2 * width, 8)
    optimiser = torch.optim.AdamW([inputs, biases, *output.parameters()], 0.002, fused=True)

    def rate(first_layer: Callable[[], torch.Tensor]) -> float:
        times = []
        for _ in range(STEPS):
            start = time.perf_counter()
            hidden = (first_layer() + biases).clamp(0, 1).square().view(len(samples), -1)
            loss = functional.mse_loss(output(hidden).gather(1, buckets).sigmoid(), targets)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            times.append(time.perf_counter() - start)
        return len(samples) / min(times)

    sparse = rate(lambda: functional.embedding_bag(rows, inputs, offsets, mode="sum"))
    print(max(sparse, rate(lambda: dense @ inputs)))


main()
