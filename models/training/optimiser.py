"""AdamW for biases and heads, and Muon for the hidden layers.

Muon steps along the orthogonalised momentum. `torch.optim.Muon` takes no convolutions, and works in
bfloat16, which most processors only emulate.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

_WEIGHT_DECAY = 0.03
_MOMENTUM = 0.95
# A layer with fewer inputs or outputs than this is a stem or a head.
_LEAST_HIDDEN_SIDE = 21
# Keller Jordan's quintic, which takes singular values to about 1 in a few rounds.
_QUINTIC = (3.4445, -4.7750, 2.0315)
_ROUNDS = 4
# The root mean square of a usual AdamW step, so that one learning rate suits both.
_STEP_RMS = 0.2


class Optimiser:
    """Learns every weight of `network` that asks for a gradient."""

    def __init__(self, network: nn.Module) -> None:
        self._weights = [weight for weight in network.parameters() if weight.requires_grad]
        self._hidden = [weight for weight in self._weights if _is_hidden(weight)]
        self._momenta = [torch.zeros_like(weight) for weight in self._hidden]
        others = [weight for weight in self._weights if not _is_hidden(weight)]
        self._adam = torch.optim.AdamW(
            [
                {"params": [w for w in others if w.ndim > 1], "weight_decay": _WEIGHT_DECAY},
                {"params": [w for w in others if w.ndim <= 1], "weight_decay": 0},
            ],
            betas=(0.9, 0.99),
            fused=True,
        )

    def step(self, losses: Iterable[torch.Tensor], rate: float) -> None:
        for weight in self._weights:
            weight.grad = None
        torch.autograd.backward(torch.stack(list(losses)).sum())
        nn.utils.clip_grad_norm_(self._weights, 10)
        for group in self._adam.param_groups:
            group["lr"] = rate
        self._adam.step()
        with torch.no_grad():
            for weight, momentum in zip(self._hidden, self._momenta, strict=True):
                if weight.grad is not None:
                    momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                    heading = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                    size = rate * _STEP_RMS * max(heading.shape) ** 0.5
                    weight.mul_(1 - rate * _WEIGHT_DECAY)
                    weight.sub_(heading.reshape(weight.shape), alpha=size)

    def state(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "momenta": self._momenta}

    def restore(self, state: dict[str, Any]) -> None:
        """A checkpoint made with AdamW alone keeps its weights, and its momenta start afresh."""
        if "momenta" in state:
            self._adam.load_state_dict(state["adam"])
            self._momenta = state["momenta"]


def _is_hidden(weight: torch.Tensor) -> bool:
    return weight.ndim > 1 and min(weight.flatten(1).shape) >= _LEAST_HIDDEN_SIDE


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """The rounds work on the small square `matrix @ matrix.T`, and are applied once at the end."""
    a, b, c = _QUINTIC
    matrix = matrix / (matrix.norm() + 1e-12)
    square = matrix @ matrix.T
    whole = identity = torch.eye(len(matrix), device=matrix.device)
    for _ in range(_ROUNDS):
        factor = torch.addmm(a * identity + b * square, square, square, alpha=c)
        whole, square = factor @ whole, factor @ square @ factor
    return whole @ matrix
