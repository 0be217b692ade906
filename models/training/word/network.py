"""Whisper's encoder, left as OpenAI trained it, and the small head that is trained here."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn.functional import gelu, layer_norm, scaled_dot_product_attention

from spitref.hearing.spectrogram import BANDS
from spitref.models.training.word.vocabulary import PROBES

_WHISPER, _LAYERS, _WIDTH, _HEAD_WIDTH = "openai/whisper-tiny", 4, 384, 64
_LONGEST_STEPS = 200
"""Four seconds. Whisper pads everything to 30, which costs twenty times as much."""


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        saved = load_file(hf_hub_download(_WHISPER, "model.safetensors"))
        prefix = "model.encoder."
        self._weights = {k.removeprefix(prefix): v.float() for k, v in saved.items() if prefix in k}
        self._positions = self._weights["embed_positions.weight"][:_LONGEST_STEPS].clone()

    def _both(self, name: str) -> tuple[torch.Tensor, torch.Tensor | None]:
        return self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")

    def _linear(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return nn.functional.linear(x, *self._both(name))

    def _normal(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return layer_norm(x, [_WIDTH], *self._both(name))

    def forward(self, mel: torch.Tensor) -> torch.Tensor:
        """Batch × width × twenty-fifths of a second."""
        x = gelu(torch.conv1d(mel, *self._both("conv1"), padding=1))
        x = gelu(torch.conv1d(x, *self._both("conv2"), stride=2, padding=1)).transpose(1, 2)
        x = x + self._positions[: x.shape[1]]
        for layer in (f"layers.{n}" for n in range(_LAYERS)):
            normal = self._normal(f"{layer}.self_attn_layer_norm", x)
            heads = (x.shape[0], -1, _WIDTH // _HEAD_WIDTH, _HEAD_WIDTH)
            q, k, v = (
                self._linear(f"{layer}.self_attn.{part}_proj", normal).view(heads).transpose(1, 2)
                for part in "qkv"
            )
            attended = scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
            x = x + self._linear(f"{layer}.self_attn.out_proj", attended)
            hidden = self._linear(f"{layer}.fc1", self._normal(f"{layer}.final_layer_norm", x))
            x = x + self._linear(f"{layer}.fc2", gelu(hidden))
        return torch.avg_pool1d(layer_norm(x, [_WIDTH]).transpose(1, 2), 2)


class Head(nn.Module):
    """The log-odds of a call, then of each probe, wherever it lies. It spans 0.7 s at a time."""

    def __init__(self, width: int = _WIDTH, hidden: int = 64) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.BatchNorm1d(width, affine=False),
            nn.Dropout1d(0.2),
            nn.Conv1d(width, hidden, 1),
            nn.GELU(),
            nn.Conv1d(hidden, hidden, 5, padding=2),
            nn.GELU(),
            nn.Conv1d(hidden, hidden, 5, padding=6, dilation=3),
            nn.GELU(),
            nn.Conv1d(hidden, 1 + len(PROBES), 1),
        )

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return torch.logsumexp(self.layers(features), dim=2) - 4


class PlainNetwork(nn.Module):
    """A keyword spotter that learns everything from the synthetic voices."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.front = nn.Sequential(
            *(nn.Conv2d(1, 12, 5, 2, 2), nn.BatchNorm2d(12), nn.ReLU()),
            *(nn.Conv2d(12, 24, 5, (4, 2), 2), nn.BatchNorm2d(24), nn.ReLU()),
            *(nn.Flatten(1, 2), nn.Conv1d(3 * BANDS, width, 1), nn.BatchNorm1d(width), nn.ReLU()),
        )
        self.head = Head(width)

    def forward(self, mel: torch.Tensor) -> torch.Tensor:
        odds: torch.Tensor = self.head(self.front(mel[:, None]))
        return odds
