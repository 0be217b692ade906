"""Fits the network to recordings, and measures the detector on others."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from spitref.models.training.claims.recordings import Recording
from spitref.tracking.claims import Claim, Claims
from spitref.tracking.claims.odds import EDGES_S, Network, features
from spitref.tracking.claims.signals import TRACKS, Signal, at_pile

_WIDTHS = (40, 16)
_CONTACT_S = 0.07
"""Looks this near to a contact show it."""
_UNSURE_S = 0.12
_CUT_SHORT = 0.3
"""The share of examples whose future has not all come yet, or whose past was not all seen."""
_THICKNESS = 1.0
"""Nats. Claims are this much commoner in a drill than towards the end of a round."""
_SAME_CLAIM_S = 0.25
_INPUTS = (len(EDGES_S) - 1) * len(Signal)
_BATCH = 512


def examples(recording: Recording, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The features of each look at which a hand is at a pile, and whether a claim lands then."""
    times, inputs, labels = (
        recording.times,
        [np.zeros((0, _INPUTS), np.float32)],
        [np.zeros(0, bool)],
    )
    for track, signals in zip(TRACKS, recording.signals.swapaxes(0, 1), strict=True):
        contacts = np.array([t for t, *whose in recording.claims if tuple(whose) == track])
        apart = np.abs(times[:, None] - contacts).min(axis=1, initial=np.inf)
        used = at_pile(signals) & ((apart <= _CONTACT_S) | (apart > _UNSURE_S))
        if count := int(used.sum()):
            cut = rng.random((2, count)) < [[_CUT_SHORT / 3], [_CUT_SHORT]]
            reach = np.where(cut, rng.uniform(0.03, 1, (2, count)), 1) * EDGES_S[[0, -1], None]
            since, until = times[used] + reach
            inputs.append(features(times, signals, times[used], (since, until)))
            labels.append(apart[used] <= _CONTACT_S)
    return np.vstack(inputs), np.concatenate(labels)


def fit(recordings: Sequence[Recording], epochs: int) -> Network:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    parts = [examples(recording, rng) for recording in recordings]
    inputs, labels = (
        torch.tensor(np.concatenate(each)).float() for each in zip(*parts, strict=True)
    )
    widths = (_INPUTS, *_WIDTHS, 1)
    layers = [nn.Linear(widths[n], widths[n + 1]) for n in range(len(widths) - 1)]
    model = nn.Sequential(*(part for layer in layers for part in (nn.ReLU(), layer)))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    steps = epochs * len(inputs) // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    for _ in range(steps):
        batch = torch.randint(len(inputs), (_BATCH,))
        noisy = inputs[batch] + 0.04 * torch.randn(_BATCH, widths[0])
        loss = nn.functional.binary_cross_entropy_with_logits(model(noisy)[:, 0], labels[batch])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    matrices = [
        torch.vstack([each.weight.T, each.bias]).detach().double().numpy() for each in layers
    ]
    matrices[-1][-1] -= _THICKNESS
    return Network(tuple(matrix.round(3) for matrix in matrices))


def outcomes(recording: Recording, network: Network) -> list[tuple[Claim | None, float | None]]:
    """Each claim found with the time of the true one, if any; then each true one missed."""
    detector = Claims(network=network)
    for t, signals in zip(recording.times.tolist(), recording.signals, strict=True):
        detector.take(t, signals)
    pairs: list[tuple[Claim | None, float | None]] = []
    left = list(recording.claims)
    for claim in sorted(detector.found, key=lambda claim: -claim.odds):
        same = (c for c in left if c[1:] == (claim.pile, claim.player))
        if true := next((c for c in same if abs(c[0] - claim.t) < _SAME_CLAIM_S), None):
            left.remove(true)
        pairs.append((claim, true[0] if true else None))
    return pairs + [(None, t) for t, *_ in left]


def report(recordings: Sequence[Recording], network: Network) -> str:
    pairs = [pair for recording in recordings for pair in outcomes(recording, network)]
    true = np.array([claim.odds if claim else -np.inf for claim, t in pairs if t is not None])
    false = np.array([claim.odds for claim, t in pairs if claim and t is None])
    errors = [abs(claim.t - t) for claim, t in pairs if claim and t is not None]
    lines = [f"{len(true)} claims; 9 in 10 timed within {np.quantile(errors, 0.9) * 1000:.0f} ms"]
    lines += [
        f"odds above {least:4}: {np.mean(true > least):.1%} found, {np.sum(false > least)} false"
        for least in (-4.5, -2, 0, 2, 4)
    ]
    return "\n".join(lines)
