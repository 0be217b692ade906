"""Parts that the index reader and the face reader share."""

import math

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from spitref.models.training.loop import as_tensor

# The log-odds at which a face is taken for black. Training shows more of them than life does.
_PLAINLY_BLACK = 1.0
_GREY_SHARE = 0.22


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


class Whitening(nn.Module):
    """Tells a black face, and turns it into a white one, so that one network reads both.

    Lightness is inverted and hue kept: white ink comes out black, and red stays red.
    """

    def __init__(self, size_wh: tuple[int, int], on_card: tuple[slice, slice]) -> None:
        super().__init__()
        self._rows, self._columns = (slice(side.start // 2, side.stop // 2) for side in on_card)
        self.body = nn.Sequential(conv(2, 8, 2, size=4), conv(8, 12, 2), nn.Flatten())
        self.black = nn.Linear(12 * math.ceil(size_wh[0] / 8) * math.ceil(size_wh[1] / 8), 1)
        nn.init.zeros_(self.black.weight)
        nn.init.constant_(self.black.bias, -2)

    def forward(self, pictures: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The pictures, and the logit that each was black."""
        blue, green, red = pictures.chunk(3, dim=1)
        most, least = blue.maximum(green).maximum(red), blue.minimum(green).minimum(red)
        value = functional.avg_pool2d(most, 2)
        on_card = value[..., self._rows, self._columns]
        high, low = on_card.amax((2, 3), keepdim=True), on_card.amin((2, 3), keepdim=True)
        relative = ((2 * value - high - low) / (high - low + 8)).clamp(-2, 2)
        black = self.black(self.body(torch.cat([relative, value / 128 - 1], dim=1))).float()
        turned = (black > _PLAINLY_BLACK).float()[..., None, None]
        return (pictures + turned * (high + low - most - least)).relu(), black


def whitening_loss(black: torch.Tensor, truth: np.ndarray) -> torch.Tensor:
    known = as_tensor(truth)
    misses = functional.binary_cross_entropy_with_logits(
        black[:, 0], known.nan_to_num(), reduction="none"
    )
    return (misses * known.isfinite()).mean()


def are_grey(pictures: torch.Tensor) -> torch.Tensor:
    """N×1. Ink that is not red is black only if there is colour, so grey has its own suit head."""
    some = pictures[:, :, ::4, ::4]
    return ((some[:, 1:] - some[:, :-1]).abs().amax((1, 2, 3)) < 0.5)[:, None]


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
    # Cameras differ in how light they make red, from nearly black to pale in a night mode.
    colourless = each(1, 1, _GREY_SHARE)
    grey = grey + colourless * redness * each(-0.2, 0.8, 0.6)
    tint = tint * (1 - colourless) * (1 - each(0.4, 0.8, 0.04))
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
