"""A GPU against the CPU. With no GPU, these skip."""

import gc
import os
import shutil
import signal
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest

from support.networks import (
    CPU,
    DECODERS,
    SMALL,
    every_model,
    padded,
    random_network,
    random_sentences,
    torch,
    toy_pairs,
)

# isort: split
from scfg_sampler import load_nmt, read_sentences, train_nmt
from scfg_sampler.neural.dropout import Dropout

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU"),
    pytest.mark.filterwarnings("error:RNN module weights"),
]

GPU = torch.device("cuda", 0)
RELEASED = Path(__file__).parents[1] / "released" / "88b8fa8"
TRAIN, DEV = toy_pairs(150), toy_pairs(30, 1)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(out, device, translates=True, **options):
    options = {"dev": DEV, "epochs": 2, "device": device} | SMALL | options
    return train_nmt(TRAIN[0] if translates else None, TRAIN[1], out, **options)


def weights(path):
    with np.load(path, allow_pickle=False) as arrays:
        return {name: arrays[name].tobytes() for name in arrays if "/" in name}


@contextmanager
def memory_left(n_bytes):
    """Limits this process's allocator, so that other users of the GPU lose nothing."""
    gc.collect()
    torch.cuda.empty_cache()
    total = torch.cuda.get_device_properties(GPU).total_memory
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + n_bytes) / total)
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@every_model
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.double, 1e-9), (torch.float, 5e-3)])
def test_the_loss_and_its_gradients_are_the_cpus(decoder, translates, dtype, tolerance):
    """In single precision, cuDNN may round an LSTM's factors to the 10 bits of TF32."""
    network = random_network(decoder, translates, dropout=0, embedding=24, hidden=48)
    sources = random_sentences([3, 0, 7, 1], 1) if translates else None
    found = []
    for device in (CPU, GPU):
        copy = deepcopy(network).to(device, dtype).train()
        loss = copy.loss(*padded(sources, random_sentences([9, 2, 0, 6]), device), 0.1)
        gradients = torch.autograd.grad(loss, list(copy.parameters()), materialize_grads=True)
        found.append([each.cpu() for each in (loss, *gradients)])
    for on_cpu, on_gpu in zip(*found, strict=True):
        assert (on_gpu - on_cpu).norm() <= tolerance * (on_cpu.norm() + 0.01)


def test_dropout_drops_its_share():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(50_001, 4, device=GPU))
    assert (dropped == 0).double().mean(0).tolist() == pytest.approx([0.3] * 4, abs=0.01)


@pytest.mark.parametrize("device", ["auto", "cuda", "cuda:0"])
def test_each_name_gives_the_gpu(device):
    assert train("m", device, epochs=1).network.device == GPU
    assert load_nmt("m", device).network.device == GPU


@every_model
@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
def test_a_run_that_is_stopped_ends_as_an_unbroken_one_does(decoder, translates, optimizer):
    def stop(progress, _):
        if progress.steps == 6:
            os.kill(os.getpid(), signal.SIGTERM)

    options = {"decoder": decoder, "optimizer": optimizer, "weight_dropout": 0.3, "epochs": 3}
    before = torch.cuda.get_rng_state()
    train("whole", "cuda", translates, **options)
    assert torch.equal(before, torch.cuda.get_rng_state())
    with pytest.raises(KeyboardInterrupt):
        train("parts", "cuda", translates, on_step=stop, **options)
    train("parts", "cuda", translates, resume=True, **options)
    for name in ("model.npz", "checkpoint.npz"):
        assert weights(Path("parts", name)) == weights(Path("whole", name))


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize(("first", "second"), [("cpu", "cuda"), ("cuda", "cpu")])
def test_training_goes_on_on_the_other_device(decoder, first, second):
    """Each device has its own random draws, so there is no dropout."""
    options = {"decoder": decoder, "dropout": 0}
    expected = train("whole", "cpu", epochs=4, **options).perplexity(DEV[1], DEV[0])
    halfway = train("parts", first, **options).perplexity(DEV[1], DEV[0])
    found = train("parts", second, epochs=4, resume=True).perplexity(DEV[1], DEV[0])
    assert halfway > 1.05 * found
    assert found == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("trained_on", ["cpu", "cuda"])
def test_a_model_gives_the_same_on_either_device(decoder, trained_on):
    train("m", trained_on, decoder=decoder, vocabulary="bpe", epochs=15)
    on_cpu, on_gpu = load_nmt("m", "cpu"), load_nmt("m", "cuda")
    sources, targets = DEV
    # Rounding may tip a near tie.
    assert np.mean(np.equal(on_gpu.translate(sources), on_cpu.translate(sources))) > 0.9
    expected = on_cpu.perplexity(targets, sources)
    assert on_gpu.perplexity(targets, sources) == pytest.approx(expected, rel=1e-3)
    if on_cpu.n_trees:
        found = [[d.values for d in m.distances(targets, sources)] for m in (on_gpu, on_cpu)]
        np.testing.assert_allclose(*map(np.hstack, found), atol=0.01)


def test_a_released_model_translates_and_resumes():
    shutil.copytree(RELEASED / "nmt", "m")
    found = load_nmt("m", "cuda").translate(read_sentences(RELEASED / "input.es"))
    assert found == read_sentences(RELEASED / "expected" / "nmt.txt")
    sides, epochs = (read_sentences(RELEASED / f"raw.{side}") for side in ("es", "en")), []
    train_nmt(*sides, "m", device="cuda", resume=True, epochs=13, on_epoch=epochs.append)
    assert [each.epoch for each in epochs] == [13]
    assert epochs[0].dev_perplexity < 1.75


@pytest.mark.parametrize("megabytes", [100, 400, 700], ids=["the model", "its copy", "a step"])
def test_running_out_of_memory_gets_a_short_message(megabytes):
    """The model takes 270 MB."""
    with memory_left(megabytes << 20), pytest.raises(OSError) as caught:
        train("m", "cuda", False, decoder="on-lstm", hidden=4096, layers=2, chunk=16)
    assert caught.match(r"the device cuda.* out of memory.* is free\. Free it, .*device='cpu'")
    train("m", "cuda", epochs=1)


@pytest.mark.parametrize("action", ["translate", "parse", "perplexity"])
def test_running_out_of_memory_in_use_gets_the_message(action):
    model = train("m", "cuda", epochs=1, embedding=512, hidden=2048)
    with memory_left(0), pytest.raises(OSError, match=r"the device cuda.* out of memory"):
        getattr(model, action)(TRAIN[1] * 10)
