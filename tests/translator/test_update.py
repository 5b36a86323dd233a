import os
from pathlib import Path

import numpy as np
import pytest

from scfg_sampler import (
    InputError,
    estimate_lm,
    load_model,
    run_grammar,
    train,
    undo_update,
    update,
)
from scfg_sampler.cli.main import main
from scfg_sampler.corpus.alignment.extension import _posterior
from scfg_sampler.translation.lm.steadying import TOLERANCE, steadied

FOX = [("La abuela vio a un zorro.", "The grandmother saw a fox.")]
OWL = [("La abuela vendió un búho.", "The grandmother sold an owl.")]
SOURCE = "El zorro vio a la escritora."


def translated(folder, source=SOURCE):
    return load_model(folder).translator().translate(source)


def test_a_new_word_translates_in_other_sentences_and_the_rest_stays(folder, unseen):
    sources = [source for source, _ in unseen]
    before = list(load_model(folder).translator().translate_all(sources))
    assert update(folder, FOX)[:3] == (1, 1, 1)
    translator = load_model(folder).translator()
    found = translator.explain(SOURCE)
    assert found.text == "The fox saw the writer."
    assert ["update 1:1"] in [used.lines for used in found.rules]
    assert np.mean(np.equal(list(translator.translate_all(sources)), before)) > 0.95
    assert run_grammar(folder).lookup("zorro")[0].target == ("fox",)


def test_only_the_last_update_is_undone(folder):
    before = translated(folder)
    with pytest.raises(InputError, match="no update"):
        undo_update(folder)
    update(folder, FOX)
    assert undo_update(folder) == 1
    assert translated(folder) == before
    for new in (FOX, OWL, [("Sí.", "Yes.")]):
        update(folder, new)
    assert undo_update(folder) == 3
    with pytest.raises(InputError, match="cannot be undone"):
        undo_update(folder)
    assert "fox" in translated(folder)
    assert translated(folder, OWL[0][0]) == OWL[0][1]


@pytest.mark.parametrize(("step", "is_new"), [((os, "fsync"), False), ((Path, "unlink"), True)])
def test_an_update_that_is_cut_off_leaves_a_whole_model(folder, monkeypatch, step, is_new):
    def die(*_, **__):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(*step, die)
        with pytest.raises(SystemExit):
            update(folder, FOX)
    assert ("fox" in translated(folder)) == is_new
    assert update(folder, OWL).number == 1 + is_new


def test_a_pair_that_teaches_no_rule_is_still_a_correction(folder, tmp_path):
    line = "Universidad Nacional de San Marcos"
    (file := tmp_path / "new.tsv").write_text(f"{line}\t{line}\n", "utf-8")
    assert main(["update", str(folder), str(file)]) == 0
    assert load_model(folder).translator().explain(line).origin == "correction"


def test_swapped_pairs_are_refused(folder, unseen):
    with pytest.raises(InputError, match="swap_sides"):
        update(folder, [pair[::-1] for pair in unseen[:5]])


def test_training_again_does_not_drop_updates_unasked(folder, pairs):
    update(folder, FOX)
    with pytest.raises(InputError, match="would drop the updates"):
        train(pairs, folder)
    assert "fox" in translated(folder)


def test_link_probabilities_equal_enumeration():
    rng = np.random.default_rng(0)
    chances, alone, jumps = rng.random((3, 2)), rng.random(3), rng.random(25)
    sums, total = np.zeros((3, 2)), 0
    # A path has a first position, and then for each word a new position or none.
    moves = np.array([[jumps[12 + b - a] for b in (0, 1)] for a in (0, 1, -1)])
    moves /= moves.sum(axis=1, keepdims=True)
    for first, *path in np.ndindex(2, 3, 3, 3):
        weight, at = moves[-1, first] * (path[0] in (first, 2)), first
        for j, place in enumerate(path):
            if place < 2:
                weight, at = weight * (moves[at, place] if j else 1) * chances[j, place], place
            else:
                weight *= alone[j]
        total += weight
        sums += weight * np.equal.outer(path, [0, 1])
    np.testing.assert_allclose(_posterior(chances, alone, jumps), sums / total)


def test_a_renewed_language_model_keeps_the_figures_that_hardly_move(pairs):
    texts = [target for _, target in pairs]
    old, new = estimate_lm(texts[:-1]), estimate_lm([*texts[1:], *["a fox saw a fox"] * 5])
    steady = steadied(new, old)
    for own, fresh in zip(steady.orders, new.orders, strict=True):
        assert abs(own.log_probabilities - fresh.log_probabilities).max() < TOLERANCE
    before, renewed, kept = (m.orders[0][1][m.words.index("writer")] for m in (old, new, steady))
    assert kept == before != renewed


@pytest.mark.parametrize("rules", ["small", "plain"])
def test_a_dictionary_and_a_language_models_own_text_outlast_an_update(tmp_path, pairs, rules):
    (words := tmp_path / "words").write_text("tejón\tbadger\n", "utf-8")
    (text := tmp_path / "text").write_text("The badger sang.\n")
    options = {"dictionary": words, "lm_texts": text, "iters": 2, "threads": 1, "rules": rules}
    folder = train(pairs[:100], tmp_path / "model", **options).folder
    update(folder, FOX, on_notice=(notes := []).append)
    model = load_model(folder)
    assert [model.grammar.lookup(w)[0].target for w in ("tejón", "zorro")] == [
        ("badger",),
        ("fox",),
    ]
    assert "sang" in model.lm.words
    assert "stays as it is" in notes[0]
