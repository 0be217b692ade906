"""Parts that the index reader and the face reader share."""

import math

import numpy as np
import torch
from torch import nn

from spitref.models.training.loop import as_tensor


def conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def balanced(pictures: torch.Tensor, on_card: torch.Tensor) -> torch.Tensor:
    """Colour and contrast as the part `on_card` sets them, whatever the table and the lamp."""
    paper = on_card.mean((2, 3), keepdim=True) + 4

    def inked(pixels: torch.Tensor) -> torch.Tensor:
        ink = (pixels + 4) / paper - 1
        # Red ink is often barely redder than black, so colour is given more weight than tone.
        return 2 * ink - ink.mean(dim=1, keepdim=True)

    contrast = inked(on_card).square().mean((1, 2, 3), keepdim=True).sqrt()
    pixels = (inked(pictures) / (contrast + 0.03)).clamp(-4, 4)
    return pixels.contiguous(memory_format=torch.channels_last)


class FromBytes(nn.Module):
    """A network as it is shipped: it takes N×H×W×3 bytes."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: torch.Tensor) -> tuple[torch.Tensor, ...]:
        outputs: tuple[torch.Tensor, ...] = self.network(pictures.permute(0, 3, 1, 2).float())
        return outputs


def recoloured(crops: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    """Another camera for each crop. Webcams smear and dull colour, and sharpen everything else."""

    def each(low: float, high: float, chance: float) -> torch.Tensor:
        shape = (len(crops), 1, 1, 1)
        return as_tensor(rng.uniform(low, high, shape) * (rng.random(shape) < chance))

    grey = crops.mean(dim=1, keepdim=True)
    tint = crops - grey
    redness = (tint[:, 2:] - tint[:, 2:].mean((2, 3), keepdim=True)).relu()
    tint = torch.lerp(tint, _smoothed(tint, 4), each(0.3, 1, 0.5)) * (1 - each(0, 0.65, 0.6))
    grey = grey - redness * each(0, 0.6, 0.5)
    grey = grey + (grey - _smoothed(grey, 3)) * each(0, 1.2, 0.35)
    gamma = each(-0.4, 0.4, 1).exp()
    return torch.exp(((grey + tint).clamp(0, 255) + 1).log() * gamma + (1 - gamma) * math.log(256))


def _smoothed(crops: torch.Tensor, reach_px: int) -> torch.Tensor:
    """A blur as two matrix products, which is much the quickest way on a CPU."""

    def spreading(side: int) -> torch.Tensor:
        weights = np.maximum(reach_px - np.abs(np.arange(side)[:, None] - np.arange(side)), 0)
        return as_tensor(weights / weights.sum(axis=1, keepdims=True))

    # Mixed precision would hand back bfloat16, which `lerp` refuses beside float32.
    with torch.autocast(crops.device.type, enabled=False):
        return spreading(crops.shape[2]) @ crops @ spreading(crops.shape[3]).T
