import json

import numpy as np
import pytest

from scfg_sampler import load_model
from scfg_sampler.cli.main import main
from scfg_sampler.translator.confidence import fit_on_dev


def test_rules_cover_the_words_and_lead_to_their_lines(trained, unseen, pairs):
    translator, n_lines = load_model(trained.folder).translator(), 0
    for found in translator.explain_all([source for source, _ in unseen[:30]]):
        assert found.text == translator.translate(found.source)
        tops = [used for used in found.rules if used.depth == 0]
        assert [0, *(used.end for used in tops)] == [*(u.start for u in tops), len(found.words)]
        assert (
            "".join(word.text for word in found.output).lower()
            == found.text.replace(" ", "").lower()
        )
        assert 0 <= found.confidence <= 1
        for used in found.rules:
            source, target = used.rule.split(" → ")
            assert all(
                each.startswith(f"{source} → ") and each != used.rule for each in used.alternatives
            )
            for line in used.lines:
                n_lines += 1
                for side, text in zip((source, target), pairs[int(line) - 1], strict=True):
                    assert all(w.lower() in text.lower() for w in side.split() if w.isalpha())
    assert n_lines > 200


def test_unknown_and_guessed_words_are_marked(trained):
    translator = load_model(trained.folder).translator()
    found = translator.explain("La abuelas vio a Zaratustra en 1984.")
    words = {word.text: word[1:] for word in found.words}
    assert words["abuelas"] == ("guessed", "abuela")
    assert words["Zaratustra"] == ("unknown", "")
    assert words["1984"] == ("", "")
    assert "guessed: abuelas as abuela" in str(found)
    assert "grandmother" in found.text


def test_json_has_a_line_for_each_line(trained, pairs, tmp_path, capfd):
    (lines := tmp_path / "lines").write_text(
        f"{pairs[4][0]}\n\n%s\nLa abuela vio. Un alumno vio.\n", "utf-8"
    )
    command = ["translate", str(trained.folder), f"--input={lines}"]
    assert main(command) == 0
    plain = capfd.readouterr().out.splitlines()
    assert main([*command, "--json"]) == 0
    found = list(map(json.loads, capfd.readouterr().out.splitlines()))
    assert [each["text"] for each in found] == plain
    assert all(0 <= each["confidence"] <= 1 for each in found)
    assert (found[0]["origin"], found[0]["line"]) == ("stored", "5")
    assert main([*command, "--json", "--kbest=2"]) == 2


def test_the_confidence_follows_what_predicts_the_score():
    rng, reference = np.random.default_rng(0), "abcdefghijklmnopqrst"
    sizes = rng.integers(6, 21, 300)
    measures = np.column_stack([sizes, np.ones(300), rng.normal(size=(300, 6))])
    texts = [reference[:n] for n in sizes]
    fit = fit_on_dev(texts, [[reference] * 300], measures, [""] * 300, ["size", "constant"])
    assert fit.of(np.array([20, 1, *[0] * 6]), ["size", "constant"]) == pytest.approx(1, abs=0.06)
    assert fit.of(np.array([6, 1, *[0] * 6]), ["size", "constant"]) < 0.3
