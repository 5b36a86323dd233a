from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from scfg_sampler import demo_corpus, export_model, load_model, read_sentences, run_experiment
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.neural.settings import DECODERS
from scfg_sampler.translation.decoder.rescoring import FEATURES, Judgement
from scfg_sampler.translation.metrics._chrf import expected_matches

from support.networks import padded, random_network, random_sentences, torch


@pytest.mark.parametrize("decoder", DECODERS)
def test_shared_prefixes_score_as_whole_sentences_do(decoder):
    from scfg_sampler.neural.rescorer import shared_prefix_scores

    network, sources = random_network(decoder, True, n_tokens=4), random_sentences([3, 5], 1, 4)
    texts, rows = random_sentences([0, 1, 2, 3, 4, 4] * 3, 2, 4), [0] * 9 + [1] * 9
    with torch.no_grad():
        found = shared_prefix_scores(
            network, *network.start(padded(sources, sources)[0], 2), rows, texts
        )
        wanted = [
            -network.loss(*padded([sources[r]], [t])) for r, t in zip(rows, texts, strict=True)
        ]
    np.testing.assert_allclose(found, wanted)


def test_expected_matches_equal_the_mean_over_the_texts():
    texts, shares = random_sentences([0, 1, 6, 9, 9], 0, 3), np.array([0.1, 0.2, 0.3, 0.4, 0])

    def n_matches(a, b, n):
        first, second = (
            Counter(tuple(t[i : i + n]) for i in range(len(t) - n + 1)) for t in (a, b)
        )
        return (first & second).total()

    wanted = [[shares @ [n_matches(a, b, n) for b in texts] for n in (1, 2, 3)] for a in texts]
    np.testing.assert_allclose(expected_matches(Sequences.from_rows(texts), shares, 3), wanted)


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    options = {"systems": "type", "iters": 0, "order": 1, "tune_passes": 1, "hold_out": 40}
    folder = tmp_path_factory.mktemp("rescored")
    return run_experiment(demo_corpus(400), folder, rescore="lstm", threads=1, **options)


def test_the_model_keeps_its_network_and_gains_by_it(experiment, tmp_path):
    sources, references = (
        read_sentences(experiment.folder / f"held-out/test.{side}") for side in ("source", "target")
    )
    texts = read_sentences(experiment.folder / "type/test.txt")
    for model in (experiment.folder, export_model(experiment.folder, tmp_path / "model")):
        assert list(load_model(model).translator().translate_all(sources)) == texts
    decoder = load_model(experiment.folder).decoder()
    best = decoder.decode(sources[0], 5)
    np.testing.assert_allclose(best.features @ [*decoder.weights.values()], best.scores)
    decoder.set_weights(decoder.weights | dict.fromkeys(FEATURES, 0))
    plain = list(decoder.translate_all(sources))
    assert np.equal(texts, references).sum() > np.equal(plain, references).sum()


class Oracle:
    """Proposes one text, and likes only that."""

    def judge(self, source, words, texts, proposes):
        scores = np.full((len(texts) + proposes, 3), -1000.0)
        scores[len(texts) :] = 0
        return Judgement([["never", "seen"]] * proposes, scores)


def test_its_own_translation_competes_but_breaks_no_term(experiment):
    model = load_model(experiment.folder)
    weights = model.weights | dict.fromkeys(FEATURES, 0) | {"Network": 1}
    model = replace(model, rescorer=Oracle(), weights=weights)
    found = model.translator().explain("la abuela vio")
    assert (found.text, found.origin) == ("never seen", "network")
    assert "nan" in model.translator([("abuela", "nan")]).translate("la abuela vio")
