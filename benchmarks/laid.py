"""How well `spitref read` finds the cards laid in rendered deals.

    python benchmarks/laid.py MATERIAL/decks --films 3

Each film has its own deck, table, hand and pace. A card is found if it is named within half a
second of landing.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from spitref.app.setup.video_reading import read_video
from spitref.media.sources.video_file import VideoFile
from spitref.referee.cards import DECK
from spitref.simulator.art.tables import Surface
from spitref.vision.cards.reader import CardReader

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.footage.deals import Deal, Move, write_film

KINDS = ("fast pile", "hand-held", "hand-held pile", "from a face-up stock")
WITHIN_S = 0.5


def deal_of(kind: str, seed: int, decks: list[Path]) -> Deal:
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    codes = [str(DECK[at]) for at in rng.permutation(len(DECK))]
    held = kind.startswith("hand-held")
    step_s = rng.uniform(0.25, 0.4) if "pile" in kind else rng.uniform(0.6, 0.9)
    mess = rng.uniform(0.03, 0.2)

    def heaped(code: str, t: float, at: complex) -> Move:
        to = at + complex(*rng.normal(0, mess, 2))
        return Move(code, t, to, rng.normal(0, 80 * mess), min(0.7 * step_s, 0.3))

    if "pile" in kind:
        moves = [heaped(codes[n], 0.8 + n * step_s, 0j) for n in range(14)]
    elif held:
        places = rng.permutation([x + 1j * y for x in (-2, -1, 0, 1, 2) for y in (-0.7, 0.7)])
        times = [0, 0, 0, *(0.8 + step_s * np.arange(7))]
        moves = [
            Move(code, t, at, rng.normal(0, 6), held_s=0.15)
            for code, t, at in zip(codes, times, places, strict=False)
        ]
    else:
        moves = [Move(code, 0, -0.8, rng.normal(0, 3)) for code in codes[:7]]
        moves += [heaped(codes[6 - n], 0.8 + n * step_s, 0.8) for n in range(6)]
    deck = decks[rng.integers(len(decks))]
    art = {move.card: cv2.imread(str(deck / f"{move.card}.webp"), -1) for move in moves}
    card_px = 60 if held else rng.uniform(85, 140)
    return Deal(
        moves,
        moves[-1].t + 1,
        size_wh=(480, 272) if held else (480, 360),
        card_px=card_px,
        fps=30,
        shake=rng.uniform(0.15, 0.5) * held,
        seed=seed,
        surface=list(Surface)[seed % len(Surface)],
        art={code: cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA) for code, picture in art.items()},
    )


def score(deal: Deal, reader: CardReader) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        film = write_film(deal.frames(), Path(folder, "deal.mp4"))
        said = read_video(VideoFile(film), reader).laid
    laid = [move for move in deal.moves if move.t]
    found = sum(
        any(str(each.card) == move.card and abs(each.t - move.t) < WITHIN_S for each in said)
        for move in laid
    )
    return Counter(cards=len(laid), found=found, invented=len(said) - found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", type=Path)
    parser.add_argument("--films", type=int, default=3, help="of each kind")
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    decks, reader = sorted(path.parent for path in options.decks.glob("*/KS.webp")), CardReader()
    for kind in KINDS:
        total: Counter[str] = Counter()
        for seed in range(options.seed, options.seed + options.films):
            total.update(score(deal_of(kind, seed, decks), reader))
        print(json.dumps({"kind": kind, **total}), flush=True)


if __name__ == "__main__":
    main()
