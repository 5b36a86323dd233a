import errno
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from support.networks import DECODERS, SMALL, torch, toy_pairs

# isort: split
from scfg_sampler import InputError, demo_corpus, load_nmt, train_nmt
from scfg_sampler.neural.devices import choose_device

TRAIN, DEV, TEST = toy_pairs(150), toy_pairs(30, 1), toy_pairs(100, 2)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(out, pairs=TRAIN, **options):
    return train_nmt(*pairs, out, **{"dev": DEV, "epochs": 2, "device": "cpu"} | SMALL | options)


def weights(path):
    with np.load(path, allow_pickle=False) as arrays:
        return {name: arrays[name].tolist() for name in arrays if "/" in name}


@pytest.mark.parametrize("decoder", DECODERS)
def test_each_decoder_learns_to_reverse_sentences(decoder):
    unseen = [pair for pair in zip(*TEST, strict=True) if len(pair[0]) > 3]
    seen = [pair for pair in zip(*toy_pairs(1600), strict=True) if pair not in unseen]
    sources, targets = map(list, zip(*seen, strict=True))
    model = train("m", (sources, targets), decoder=decoder, epochs=7, dropout=0)
    sources, targets = zip(*unseen, strict=True)
    assert np.mean(np.equal(model.translate(sources), targets)) > 0.9
    assert model.perplexity(targets, sources) < 1.3 < 4 < model.perplexity(targets)


@pytest.mark.parametrize("decoder", DECODERS)
def test_each_language_model_learns_an_agreement_at_a_distance(decoder):
    texts = [f"{a} {' '.join('x' * n)} {a}{a}" for a in "abcd" for n in (2, 3)]
    epochs = 5 if decoder == "on-lstm" else 2
    options = {"decoder": decoder, "epochs": epochs, "dropout": 0, "batch_tokens": 120}
    model = train("m", (None, texts * 400), dev=[texts], **options)
    best = 8 ** (1 / 5.5)  # eight sentences alike, of 5.5 tokens on average
    assert best <= model.perplexity(texts) < 1.05 * best
    assert model.perplexity(["a x x bb"]) > 1.5 * best


@pytest.mark.parametrize(
    "options",
    [
        {"decoder": "prpn", "vocabulary": "bpe"},
        {"decoder": "on-lstm", "weight_dropout": 0.3, "optimizer": "sgd"},
        {"decoder": "lstm"},
    ],
)
def test_a_run_that_is_stopped_and_extended_ends_as_an_unbroken_one_does(options):
    before = torch.get_rng_state()
    train("whole", epochs=3, **options)
    assert torch.equal(before, torch.get_rng_state())

    def stop(progress, _):
        if progress.steps == 6:
            os.kill(os.getpid(), signal.SIGTERM)

    with pytest.raises(KeyboardInterrupt, match="resume=True and out='parts'"):
        train("parts", on_step=stop, **options)
    steps = []
    train_nmt(
        *TRAIN,
        "parts",
        dev=DEV,
        device="cpu",
        resume=True,
        on_step=lambda p, _: steps.append(p.steps),
    )
    assert steps[0] == 7
    train("parts", epochs=3, resume=True)
    for name in ("model.npz", "checkpoint.npz"):
        assert weights(Path("parts", name)) == weights(Path("whole", name))
    train("other", epochs=3, seed=1, **options)
    assert weights("other/model.npz") != weights("whole/model.npz")


def test_training_stops_early_with_a_lower_rate_and_keeps_the_best_epoch():
    epochs, dev = [], (DEV[0], [" ".join(line.split()[:1] * 6) for line in DEV[1]])
    model = train("m", dev=dev, epochs=50, patience=2, decoder="lstm", on_epoch=epochs.append)
    scores = [each.dev_perplexity for each in epochs]
    assert np.argmin(scores) == len(scores) - 3
    assert epochs[-1].learning_rate == epochs[-2].learning_rate / 2
    assert model.perplexity(dev[1], dev[0]) == pytest.approx(min(scores))
    assert load_nmt("m").perplexity(dev[1], dev[0]) == pytest.approx(min(scores), rel=1e-4)
    assert len(Path("m/epochs.tsv").read_text().splitlines()) == len(epochs) + 1


def test_a_model_is_never_lost_to_a_mistake():
    train("m", epochs=1)
    before = weights("m/model.npz")
    for options, message in [
        ({}, "continue it with resume=True"),
        ({"resume": True, "hidden": 64}, "hidden was 32, not 64"),
        ({"resume": True, "dev": TEST}, "other text"),
        ({"resume": True, "pairs": (None, TRAIN[1])}, "other text"),
        ({"overwrite": True, "pairs": (TRAIN[0], TRAIN[1][1:])}, "line counts differ"),
        ({"overwrite": True, "max_length": 1}, "raise max_length"),
        ({"overwrite": True, "decoder": "on-lstm", "chunk": 5}, "must divide"),
    ]:
        with pytest.raises(InputError, match=message):
            train("m", **options)
    Path("m/checkpoint.npz").unlink()
    with pytest.raises(InputError, match=r"checkpoint\.npz is gone"):
        train("m", resume=True)
    assert weights("m/model.npz") == before


def test_a_model_works_until_its_replacement_is_whole():
    def stop(epoch):
        os.kill(os.getpid(), signal.SIGTERM)

    train("m", epochs=1)
    before = weights("m/model.npz")
    with pytest.raises(KeyboardInterrupt):
        train("m", seed=1, overwrite=True, on_epoch=stop)
    assert weights("m/model.npz") == before
    train("m", resume=True)
    train("unbroken", seed=1)
    assert weights("m/model.npz") == weights("unbroken/model.npz")


@pytest.mark.parametrize("name", ["epochs.tsv", "checkpoint.npz", "model.npz"])
def test_a_first_save_that_fails_at_any_file_is_resumed(name, monkeypatch):
    replace = Path.replace

    def full(partial, final):
        if final.name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(partial, final)

    with monkeypatch.context() as patch, pytest.raises(OSError, match=name):
        patch.setattr(Path, "replace", full)
        train("m", epochs=1)
    train("m", epochs=1, resume=True)
    train("unbroken", epochs=1)
    assert weights("m/model.npz") == weights("unbroken/model.npz")


def test_a_failure_of_the_device_is_not_blamed_on_the_file(monkeypatch):
    def broken(*_):
        raise RuntimeError("CUDA error: no kernel image is available")

    train("m", epochs=1)
    monkeypatch.setattr(torch.nn.Module, "to", broken)
    for call in (lambda: load_nmt("m"), lambda: train("m", resume=True)):
        with pytest.raises(OSError, match=r"failed: CUDA error: no kernel.*device='cpu'"):
            call()


def test_auto_passes_over_a_gpu_that_cannot_compute(monkeypatch, caplog):
    def broken(*_, **__):
        raise RuntimeError("CUDA error: out of memory")

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", broken)
    assert choose_device("auto").type == "cpu"
    assert "out of memory" in caplog.text


@pytest.mark.parametrize("seed", range(8))
def test_an_edited_checkpoint_is_refused(seed):
    rng = np.random.default_rng(seed)
    train("m", epochs=1, pairs=DEV)
    with np.load("m/checkpoint.npz") as stored:
        arrays = dict(stored)
    group = ("weights/", "current/", "optimizer/", "optimizer/")[seed % 4]
    name = rng.choice([n for n in arrays if n.startswith(group) and arrays[n].size > 1])
    arrays[name] = arrays[name][1:] if seed < 4 else arrays[name] * np.nan
    np.savez("m/checkpoint.npz", **arrays)
    with pytest.raises(InputError, match="damaged"):
        train("m", pairs=DEV, resume=True)


def test_a_damaged_newer_or_pickled_model_is_refused():
    train("m", epochs=1)
    good = Path("m/model.npz").read_bytes()
    with np.load("m/model.npz") as arrays:
        np.savez("newer.npz", **dict(arrays) | {"format_version": 3})
        np.savez("pickled.npz", **dict(arrays) | {"weights/bias": np.array([print], object)})
    Path("cut.npz").write_bytes(good[: len(good) // 2])
    for name, message in {"newer": "Upgrade", "pickled": "damaged", "cut": "damaged"}.items():
        with pytest.raises(InputError, match=message):
            load_nmt(f"{name}.npz")


@pytest.mark.parametrize("decoder", DECODERS)
def test_no_tensor_is_made_off_the_models_device(decoder):
    """A tensor that names no device lands on `meta` here, as it would on the CPU beside a GPU."""
    model = train("m", epochs=1, decoder=decoder, weight_dropout=0.1)
    expected = model.translate(DEV[0]), model.perplexity(DEV[1])
    with torch.device("meta"):
        assert (model.translate(DEV[0]), model.perplexity(DEV[1])) == expected
        assert not model.n_trees or len(model.parse(DEV[1], DEV[0])) == len(DEV[1])


def test_prpns_distances_neither_die_nor_saturate_its_gates():
    sentences = [" ".join(pair.target) for pair in demo_corpus(600)]
    model = train("m", (None, sentences), dev=None, learning_rate=0.03, epochs=4)
    distances = np.concatenate([each.values[0] for each in model.distances(sentences)])
    assert distances.min() > 0
    gaps = abs(np.diff(distances)) * model.settings.tau
    assert np.mean((gaps > 0.01) & (gaps < 1)) > 0.2
