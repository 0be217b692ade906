import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from spitref.errors import SpitrefError
from spitref.vision.cards.indices import Spot
from spitref.vision.cards.reader import CardReader
from spitref.vision.runtime import open_model

MODELS = Path(__file__).parents[2] / "models"


def test_the_shipped_weights_stay_small():
    weights = list(MODELS.glob("*.onnx"))
    assert 0 < sum(path.stat().st_size for path in weights) < 15e6


@pytest.mark.slow
def test_crops_are_recoloured_alike_where_training_uses_bfloat16():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from spitref.models.training.cards.layers import recoloured
    from spitref.models.training.loop import as_tensor

    crops = as_tensor(np.random.default_rng(0).uniform(0, 255, (4, 3, 16, 12)))
    plain = recoloured(crops, np.random.default_rng(1))
    with torch.autocast(crops.device.type, torch.bfloat16):
        assert torch.equal(recoloured(crops, np.random.default_rng(1)), plain)


@pytest.mark.slow
def test_a_few_steps_of_training_give_weights_that_load(shared, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    command = [
        sys.executable,
        "-m",
        "spitref.models.training",
        shared,
        tmp_path,
        "--effort",
        "0.0002",
    ]
    subprocess.run(command, check=True)
    assert all(
        (tmp_path / f"{name}.onnx").stat().st_size for name in ("hands", "faces", "locator-int8")
    )
    reader, image = CardReader(folder=tmp_path), np.zeros((64, 64, 3), np.uint8)
    assert reader.locate(image) == []
    assert reader.read(image, [Spot((30, 20), (30, 35))])[0].rank_p.sum() == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["reader", "faces"])
def test_shipped_weights_answer_alike_when_loaded_for_training(name):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from spitref.models.training.cards.faces import Faces
    from spitref.models.training.cards.layers import FromBytes
    from spitref.models.training.cards.reader import Reader
    from spitref.models.training.restore import restore

    session = open_model(name)
    [source] = session.get_inputs()
    pictures = np.random.default_rng(0).integers(0, 256, (16, *source.shape[1:]), np.uint8)
    network, other = (Reader(), Faces()) if name == "reader" else (Faces(), Reader())
    restore(FromBytes(network), MODELS / f"{name}.onnx", pictures)
    with torch.no_grad():
        answers = FromBytes(network)(torch.from_numpy(pictures))
    for ours, theirs in zip(answers, session.run(None, {source.name: pictures}), strict=True):
        assert ours.numpy() == pytest.approx(theirs, abs=0.01)
    with pytest.raises(SpitrefError, match="another shape"):
        restore(FromBytes(other), MODELS / f"{name}.onnx", pictures)


@pytest.mark.slow
def test_an_interrupted_run_ends_with_the_same_weights(tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from spitref.models.training.loop import DEVICE, Course, fit

    def train(name, stop_after=None):
        torch.manual_seed(0)
        network, steps = torch.nn.Linear(3, 1), []

        def losses(rng):
            steps.append(1)
            if len(steps) == stop_after:
                raise InterruptedError
            return {"loss": network(torch.tensor(rng.random(3)).float().to(DEVICE)).square().sum()}

        fit(network, losses, Course(tmp_path / name, 300, 0.01, (0,)))
        return network.weight.tolist(), len(steps)

    with pytest.raises(InterruptedError):
        train("broken.pt", stop_after=250)
    assert train("broken.pt") == (train("whole.pt")[0], 100)
