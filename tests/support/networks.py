"""Small random networks, and a toy task. Without the neural extra, tests that import this skip."""

import random

import pytest

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.neural.settings import DECODERS, NeuralSettings

torch = pytest.importorskip("torch")
torch.set_num_threads(1)

from scfg_sampler.neural.batches import Pairs  # noqa: E402
from scfg_sampler.neural.network import Network  # noqa: E402

N_TOKENS = 11
CPU = torch.device("cpu")
SMALL = {"embedding": 16, "hidden": 32, "chunk": 4, "batch_tokens": 200, "learning_rate": 0.01}

every_model = pytest.mark.parametrize(
    ("decoder", "translates"), [(name, flag) for name in DECODERS for flag in (True, False)]
)


def random_network(decoder, translates, seed=0, n_tokens=N_TOKENS, **options):
    """In double precision, with no weight at a value that could hide a mistake."""
    torch.manual_seed(seed)
    sizes = {"embedding": 6, "hidden": 9, "layers": 3, "chunk": 3, "slots": 4, "look_back": 2}
    settings = NeuralSettings(decoder=decoder, **sizes | options)
    network = Network(settings, n_tokens if translates else None, n_tokens).double().eval()
    with torch.no_grad():
        for weight in network.parameters():
            weight += 0.3 * torch.randn_like(weight)
        if decoder == "prpn":  # so that the last ReLU matters
            network.decoder.parser.distance.bias.fill_(0.5)
    return network


def random_sentences(lengths, seed=0, n_tokens=N_TOKENS):
    rng = random.Random(seed)
    return [[rng.randrange(1, n_tokens) for _ in range(n)] for n in lengths]


def padded(sources, targets, device=CPU):
    source = None if sources is None else Sequences.from_rows(sources)
    return Pairs(source, Sequences.from_rows(targets)).padded(device)


def toy_pairs(n_pairs, seed=0):
    """The target is the source backwards, in other words."""
    rng = random.Random(seed)
    rows = [rng.sample("abcdefgh", rng.randint(2, 5)) for _ in range(n_pairs)]
    return [" ".join(row) for row in rows], [" ".join(2 * x for x in row[::-1]) for row in rows]
