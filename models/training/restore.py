"""Loads an exported network back into torch, so that training can carry on from shipped weights."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import nn

from spitref.errors import SpitrefError

# About what a full run leaves. Behind a batch norm, it only sets how far a step turns the weights.
_WEIGHT_RMS = 0.2
_TOLERANCE = 0.01


def restore(network: nn.Module, path: Path, pictures: np.ndarray) -> None:
    """Give `network`, which is laid out as it was for export, the weights in `path`.

    Export folds each batch norm into its convolution. `pictures`, a batch of usual inputs, gives
    the statistics to part them again, and is then used to check that both answer alike. Layers
    that the file lacks stay as they are.
    """
    network.eval()
    with torch.no_grad():
        try:
            folded = _load(network, onnx.load(path).graph)
        except (AttributeError, RuntimeError) as error:
            raise SpitrefError(f"{path} holds a network of another shape") from error
        _unfold(network, folded, torch.from_numpy(pictures))
        ours = network(torch.from_numpy(pictures[:1]))
    session = onnxruntime.InferenceSession(path)
    theirs = session.run(None, {session.get_inputs()[0].name: pictures[:1]})[0]
    first = ours[0] if isinstance(ours, tuple) else ours
    if not np.allclose(first.numpy(), theirs, atol=_TOLERANCE):
        raise SpitrefError(f"{path} answers otherwise once it is loaded for training")


def _load(network: nn.Module, graph: onnx.GraphProto) -> dict[nn.Conv2d, nn.BatchNorm2d]:
    """Returns the convolutions that came folded, each with its batch norm, which only adds."""
    arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    following = dict(pairwise(network.modules()))
    folded = {}
    for node in graph.node:
        if node.op_type not in ("Conv", "Gemm", "MatMul", "BatchNormalization"):
            continue
        layer = network.get_submodule(_layer_name(node.name))
        parts = [torch.tensor(arrays[name]) for name in node.input[1:]]
        if node.op_type == "MatMul":
            parts = [parts[0].T]
        norm = following.get(layer)
        if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            norm.reset_parameters()
            norm.get_buffer("running_var").sub_(norm.eps)
            norm.bias.copy_(parts.pop())
            folded[layer] = norm
        # ONNX lists a layer's tensors in torch's order, less a batch norm's count of batches.
        for target, part in zip(layer.state_dict().values(), parts, strict=False):
            target.copy_(part)
    return folded


def _layer_name(node_name: str) -> str:
    """ "/body/body.4/cv1/Conv" is the layer "body.4.cv1"."""
    scopes = node_name.split("/")[1:-1]
    return ".".join(
        scope
        for scope, inner in zip(scopes, [*scopes[1:], ""], strict=True)
        if not inner.startswith(f"{scope}.")
    )


def _unfold(
    network: nn.Module, folded: dict[nn.Conv2d, nn.BatchNorm2d], pictures: torch.Tensor
) -> None:
    moments: dict[nn.Module, tuple[torch.Tensor, torch.Tensor]] = {}

    def measure(layer: nn.Module, _inputs: object, output: torch.Tensor) -> None:
        moments[layer] = torch.var_mean(output, dim=(0, 2, 3))

    hooks = [layer.register_forward_hook(measure) for layer in folded]
    network(pictures)
    for hook in hooks:
        hook.remove()
    for layer, norm in folded.items():
        variance, mean = moments[layer]
        scale = _WEIGHT_RMS / layer.weight.square().mean(dim=(1, 2, 3)).sqrt().clamp(min=1e-8)
        layer.weight.mul_(scale[:, None, None, None])
        norm.get_buffer("running_mean").copy_(mean * scale)
        norm.get_buffer("running_var").copy_(variance * scale**2)
        norm.weight.copy_((variance * scale**2 + norm.eps).sqrt() / scale)
        norm.bias.add_(mean)
