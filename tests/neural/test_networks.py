import pytest

from support.networks import N_TOKENS, every_model, padded, random_network, random_sentences, torch

# isort: split
from scfg_sampler.neural import encoder, loss
from scfg_sampler.neural.decoders.prpn import log_gates
from scfg_sampler.neural.dropout import Dropout

from support import naive_neural as naive

close = torch.testing.assert_close


def batch(translates, seed=0):
    sources = random_sentences([3, 0, 7, 1], seed + 100) if translates else None
    return sources, random_sentences([9, 2, 0, 6], seed)


def outputs(network, sources, targets):
    """[T, B, ·]: the log-probabilities, and then the distances."""
    decoded = network.force(*padded(sources, targets))
    distances = [each[..., None] for each in decoded.distances]
    return torch.cat([network.log_probabilities(decoded), *distances], -1)


@every_model
@pytest.mark.parametrize(
    "options", [{}, {"slots": 1, "look_back": 0, "layers": 1}, {"slots": 20, "tau": 0.3}]
)
def test_predictions_distances_and_gradients_are_those_of_the_equations(
    decoder, translates, options, monkeypatch
):
    monkeypatch.setattr(encoder, "_MOST_NUMBERS", 500)
    network, (sources, targets) = random_network(decoder, translates, **options), batch(translates)
    found, total = outputs(network, sources, targets), 0
    for row, target in enumerate(targets):
        expected, distances = naive.predict(network, sources and sources[row], target)
        close(found[: len(expected), row, :N_TOKENS], expected)
        close(found[: len(expected), row, N_TOKENS:], torch.tensor(distances, dtype=torch.double))
        for step, token in zip(expected, [*target, naive.END], strict=True):
            total -= 0.8 * step[token] + 0.2 * step.mean()
    fast, weights = network.loss(*padded(sources, targets), 0.2), list(network.parameters())
    close(fast, total)
    close(*(torch.autograd.grad(x, weights, materialize_grads=True) for x in (fast, total)))


def test_gates_that_are_shut_open_or_between_and_their_gradients():
    values = [0.3, 0.1, 0.9, 0.8, 0.72, 0.2, 0.25, 0.95, 0.5, 0.55, 0.05, 0.45]
    d = torch.tensor(values, dtype=torch.double, requires_grad=True)
    found = log_gates(d[None], 5, 3.0)[:, 0].exp()
    rows = [[naive.prpn_gate(d, t, i, 3.0) for i in range(t - 5, t)] for t in range(4, 12)]
    expected = torch.stack([torch.stack(row) for row in rows])
    assert {0, 1} < set(expected[:, :-1].flatten().tolist())
    close(found, expected)
    close(*(torch.autograd.grad(each.sum(), d) for each in (found, expected)))


@every_model
@pytest.mark.parametrize("is_training", [False, True])
def test_a_later_word_never_changes_an_earlier_prediction(decoder, translates, is_training):
    network = random_network(decoder, translates, weight_dropout=0.2).train(is_training)
    sources, targets = batch(translates)
    for place, word in enumerate(targets[0]):
        changed = [*targets[0][:place], word % (N_TOKENS - 1) + 1, *targets[0][place + 1 :]]
        found = []
        for first in (targets[0], changed):
            torch.manual_seed(0)
            found.append(outputs(network, sources, [first, *targets[1:]]))
        assert torch.equal(found[0][: place + 1], found[1][: place + 1])
        assert torch.equal(found[0][:, 1:], found[1][:, 1:])
        assert not torch.allclose(found[0][place + 1, 0], found[1][place + 1, 0])


@every_model
def test_padding_changes_nothing(decoder, translates):
    network, (sources, targets) = random_network(decoder, translates), batch(translates, 1)
    together, losses = outputs(network, sources, targets), []
    for row, target in enumerate(targets):
        alone = sources and [sources[row]], [target]
        close(outputs(network, *alone)[:, 0], together[: len(target) + 1, row])
        losses.append(network.loss(*padded(*alone)))
    close(network.loss(*padded(sources, targets)), sum(losses))


@every_model
def test_decoding_step_by_step_equals_teacher_forcing(decoder, translates):
    network, (sources, targets) = random_network(decoder, translates), batch(translates, 2)
    source, target = padded(sources, targets)
    state, memory = network.start(source, len(targets))
    previous = torch.zeros_like(target.tokens[0])
    for expected, tokens in zip(outputs(network, sources, targets), target.tokens, strict=True):
        decoded = network.read(previous[None], state, memory)
        distances = [each.t() for each in decoded.distances]
        close(torch.cat([network.log_probabilities(decoded)[0], *distances], -1), expected)
        state, previous = decoded.state, tokens


def test_the_loss_in_parts_equals_pytorchs_even_on_huge_scores(monkeypatch):
    monkeypatch.setattr(loss, "_CPU_SCORES", 1)
    torch.manual_seed(0)
    inputs = [
        (30 * torch.randn(size).double()).requires_grad_() for size in [(300, 5), (21, 5), 21]
    ]
    targets = torch.randint(21, (300,))
    found = loss.cross_entropy(*inputs, targets, 0.1)
    scores = torch.nn.functional.linear(*inputs)
    expected = torch.nn.functional.cross_entropy(
        scores, targets, reduction="sum", label_smoothing=0.1
    )
    close(found, expected)
    close(*(torch.autograd.grad(3 * each, inputs) for each in (found, expected)))


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.9])
def test_dropout_drops_its_share_everywhere_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(50_001, 4)
    dropped = Dropout(rate)(ones)
    assert (dropped == 0).double().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / (1 - rate)], rel=1e-3)
    assert Dropout(rate).eval()(ones) is ones
