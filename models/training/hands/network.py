"""A small U-Net: a BGR picture in; six classes and four heatmaps out, at half the size."""

import torch
from torch import nn
from torch.nn.functional import interpolate, pixel_shuffle

from spitref.vision.observations import MASK_CLASSES

CLASSES = len(MASK_CLASSES)


def _conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class HandNet(nn.Module):
    """Takes 0-255 pixels, with sides a multiple of 16, and gives logits."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                _conv(3, 16, 2),
                nn.Sequential(_conv(16, 32, 2), _conv(32, 32)),
                nn.Sequential(_conv(32, 48, 2), _conv(48, 48)),
                _conv(48, 64, 2),
            ]
        )
        # Whose hand it is shows only where its arm leaves the picture, so these look far.
        self.context = nn.ModuleList([_conv(64, 64), _conv(64, 64, 1, 2), _conv(64, 64)])
        self.narrow = nn.ModuleList(nn.Conv2d(i, o, 1) for i, o in ((64, 48), (48, 32)))
        self.up = nn.ModuleList([_conv(48, 48), _conv(32, 32)])
        # Four outputs for each cell at a quarter of the size cost far less than a layer at half.
        self.head = nn.Conv2d(32, (CLASSES + 4) * 4, 1)
        assert self.head.bias is not None
        self.head.bias.data[CLASSES * 4 :] = -5

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        x, skips = (pixels - 120) / 64, []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        for block in self.context:
            x = x + block(x)
        for narrow, up, skip in zip(self.narrow, self.up, skips[2:0:-1], strict=True):
            x = up(interpolate(narrow(x), scale_factor=2.0) + skip)
        return pixel_shuffle(self.head(x), 2)


class Shipped(nn.Module):
    """The network as exported: probabilities in place of logits."""

    def __init__(self, net: HandNet) -> None:
        super().__init__()
        self.net = net

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits = self.net(pixels)
        # Spelt out, since ONNX Runtime's softmax over channels takes four times as long.
        odds = (logits[:, :CLASSES] - logits[:, :CLASSES].amax(1, keepdim=True)).exp()
        return odds / odds.sum(1, keepdim=True), logits[:, CLASSES:].sigmoid()
