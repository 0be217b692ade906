"""Train the network that hears the call: `python -m spitref.models.training.word MATERIAL RUN`.

MATERIAL is what `spitref.models.training.word.synthesis` wrote. Writes RUN/word.onnx.
"""

from pathlib import Path

import click
import numpy as np
import onnx
import torch
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array
from torch import nn

from spitref.hearing.spectrogram import BANDS
from spitref.models.training.loop import export
from spitref.models.training.word.fitting import batches, fit
from spitref.models.training.word.material import utterances
from spitref.models.training.word.network import Encoder, Head, PlainNetwork

_LEAST_PACKED_WEIGHTS = 80_000


def _pack(path: Path) -> None:
    """Store the large weights as bytes. They are unpacked on loading, and run as floats.

    Running them as bytes would round Whisper's few huge activations, and differently on
    different processors.
    """
    model = onnx.load(path)
    for tensor in list(model.graph.initializer):
        weights, name = to_array(tensor), tensor.name
        if weights.size < _LEAST_PACKED_WEIGHTS:
            continue
        inputs = (1, 2) if weights.ndim == 3 else (0,)
        scale = np.abs(weights).max(axis=inputs, keepdims=True) / 127
        tensor.CopyFrom(from_array(np.round(weights / scale).astype(np.int8), f"{name}.bytes"))
        model.graph.initializer.append(from_array(scale, f"{name}.scale"))
        cast = make_node("Cast", [f"{name}.bytes"], [f"{name}.steps"], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, make_node("Mul", [f"{name}.steps", f"{name}.scale"], [name]))
        model.graph.node.insert(0, cast)
    onnx.save(model, path)


def save(network: nn.Module, run: Path) -> None:
    axes = {"mel": {2: "hundredths"}, "odds": {}}
    export(network, torch.zeros(1, BANDS, 240), axes, run / "word.onnx")
    _pack(run / "word.onnx")


@click.command(help=__doc__)
@click.argument("material", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("run", type=click.Path(file_okay=False, path_type=Path))
@click.option("--batches", "count", default=192, show_default=True, help="Of 32 scenes each.")
@click.option("--epochs", default=8, show_default=True)
@click.option("--plain", is_flag=True, help="For comparison, a small network with no Whisper.")
@click.option("--seed", default=0, show_default=True)
def main(material: Path, run: Path, count: int, epochs: int, plain: bool, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    encoder, head = (nn.Identity(), PlainNetwork()) if plain else (Encoder(), Head())
    scenes = batches(utterances(material / "training"), count, seed)
    with torch.no_grad():
        examples = [(encoder(mels).half(), labels) for mels, labels in scenes]
    fit(head, examples, epochs)
    save(nn.Sequential(encoder, head), run)


if __name__ == "__main__":
    main()
