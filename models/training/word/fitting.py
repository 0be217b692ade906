"""Scenes with their labels, and the fitting of a network to them."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from spitref.hearing.spectrogram import log_mel
from spitref.models.training.word.material import Utterance
from spitref.models.training.word.scenes import Lottery, SceneMaker
from spitref.models.training.word.vocabulary import CALLS, KEYWORDS, NEAR, PROBES

Batch = tuple[torch.Tensor, torch.Tensor]
"""Spectrograms or features of one length, and for each whether it holds each keyword."""

BATCH = 32
_DURATIONS_S = (1.0, 1.2, 1.0, 1.2, 1.0, 2.4)
"""Mostly short, which is cheaper, but the encoder must also be met at full length."""
_SHARES = ((("spit",), 0.3), (("speed",), 0.13), (PROBES, 0.07), (NEAR, 0.2))
_SILENT_SHARE = 0.05
_PEAK_RATE = 3e-3


def batches(voices: Sequence[Utterance], count: int, seed: int) -> Iterator[Batch]:
    rng = np.random.default_rng(seed)
    maker = SceneMaker(voices, rng)
    lotteries = [Lottery([said for said in voices if said.text in texts]) for texts, _ in _SHARES]
    lotteries.append(Lottery([said for said in voices if said.text not in KEYWORDS + NEAR]))
    shares = [share for _, share in _SHARES]
    for n in range(count):
        kinds = rng.choice(len(lotteries), BATCH, p=[*shares, 1 - sum(shares)])
        words = [lotteries[k].draw(rng) if rng.random() > _SILENT_SHARE else None for k in kinds]
        duration_s = _DURATIONS_S[n % len(_DURATIONS_S)]
        mels = [log_mel(maker.scene(w, duration_s, disguise=rng.random() < 0.85)) for w in words]
        texts = [word.text if word else "" for word in words]
        labels = [[text in CALLS, *(text == probe for probe in PROBES)] for text in texts]
        yield torch.from_numpy(np.stack(mels)), torch.tensor(labels).float()


def fit(network: nn.Module, examples: Sequence[Batch], epochs: int) -> None:
    """Leaves `network` ready to be run."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * len(examples)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _PEAK_RATE, steps, pct_start=0.1)
    network.train()
    for _ in range(epochs):
        for index in torch.randperm(len(examples)):
            inputs, labels = examples[index]
            # In some scenes the word is drowned, so no label is certain.
            loss = binary_cross_entropy_with_logits(network(inputs.float()), 0.005 + 0.99 * labels)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
    network.eval()
