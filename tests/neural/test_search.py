import pytest

from support.networks import DECODERS, padded, random_network, random_sentences, torch

# isort: split
from scfg_sampler.neural.search import beam_search

from support import naive_neural as naive


@torch.no_grad()
def naive_search(network, source, beam, penalty):
    alive, best = [(0.0, [])], (-torch.inf, [])
    for length in range(1, 2 * len(source) + 12):
        extended = []
        for score, tokens in alive:
            decoded = network.force(*padded([source], [tokens]))
            end, *others = network.log_probabilities(decoded)[-1, 0].tolist()
            best = max(best, ((score + end) / length**penalty, tokens))
            extended += [(score + p, [*tokens, token]) for token, p in enumerate(others, 1)]
        alive = sorted(extended, reverse=True)[:beam]
        if alive[0][0] / length**penalty <= best[0]:
            break
    return best


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize(("beam", "penalty"), [(1, 1.0), (3, 1.0), (2, 0.0), (5, 2.0)])
def test_a_batch_finds_what_a_plain_search_of_each_sentence_does(decoder, beam, penalty):
    network = random_network(decoder, True, seed=beam, n_tokens=4, layers=1)
    sources = random_sentences([3, 1, 2], n_tokens=4)
    with torch.no_grad():
        network.bias[naive.END] -= 1
        found = [
            best for [best] in beam_search(network, padded(sources, sources)[0], beam, penalty)
        ]
    for source, hypothesis in zip(sources, found, strict=True):
        score, tokens = naive_search(network, source, beam, penalty)
        assert (hypothesis.score, hypothesis.tokens) == (pytest.approx(score), tokens)
        attention = network.force(*padded([source], [tokens])).attention[:-1, 0, :-1]
        assert hypothesis.attended == attention.argmax(1).tolist()


def test_a_hypothesis_that_would_never_end_is_closed_at_the_limit():
    network, sources = random_network("lstm", True), random_sentences([1, 4])
    with torch.no_grad():
        network.bias[naive.END] = -100
        found = [best for [best] in beam_search(network, padded(sources, sources)[0], 2, 1.0)]
    assert [len(each.tokens) for each in found] == [12, 18]
