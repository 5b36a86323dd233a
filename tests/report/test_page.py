"""The HTML report, in a real browser."""

import json
import random
import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from scfg_sampler import (
    InputError,
    corpus_from_pairs,
    demo_corpus,
    load_model,
    run_derivations,
    run_experiment,
    run_grammar,
    sample,
    write_report,
)
from scfg_sampler.cli.main import main
from scfg_sampler.translation.tuning import TuningSettings

from support.awkward import WORDS, awkward_corpus
from support.pairs import random_pair


def sides(rules):
    return [str(rule).split(" → ") for rule in rules]


def test_corpus_text_stays_text(tab, tmp_path):
    folder = tmp_path / "<script>&amp;$data"
    run = sample(awkward_corpus(), out=folder, iters=2)
    tab.open(write_report(folder))
    assert tab.one("h1").text == folder.name
    assert [row[1:] for row in tab.rules()] == sides(run.grammar.top(100))
    for word in WORDS:
        assert tab.all("#pair-text .sentence") == [f"a {word} b", f"B {word} A"]
        assert word in tab.all("#pair-steps .word")
        assert tab.all("#pair-grid text")[1].removesuffix("…") in (word, word[:21])
        tab.run("document.getElementById('pair-next').click()")
    for word in ("<script>", "</script>", "X1"):
        tab.type("#rule-search", word)
        assert tab.rules()[0][1:] == [word, word]
        assert tab.all(".example .sentence") == [f"a {word} b", f"B {word} A"]
        assert tab.all(".example .own") == [word, word]
    assert len(tab.all("script")) == 3
    assert tab.all("img", "each.naturalWidth > 0") == [True] * 3
    assert tab.browser.title == f"{folder.name} · scfg report"
    assert tab.run("return performance.getEntriesByType('resource')") == []


def test_an_experiments_bleu_and_convergence(tab, experiment):
    tab.open(experiment.folder / "report.html")
    rows = tab.all("#bleu tbody tr", "[...each.cells].map(cell => cell.textContent)")
    assert [row[:4] for row in rows] == [
        [
            r.system,
            f"{r.rules:,}",
            f"{r.dev_bleu:.2f}",
            f"{r.test_bleu:.2f} ± {r.test_interval:.2f}",
        ]
        for r in experiment.results
    ]
    last = (experiment.folder / "token/run/trace.tsv").read_text().splitlines()[-1].split()
    assert tab.all("#convergence tr:last-child td")[:3] == [
        "token",
        "12",
        f"−{-float(last[1]):,.0f}",
    ]


def test_rules_are_searched_and_lead_to_their_grids(tab, experiment):
    tab.open(experiment.folder / "report.html")
    grammar = load_model(experiment.folder, "type").grammar
    tab.type("#rule-search", "THE")
    Select(tab.one("#rule-side")).select_by_value("target")
    Select(tab.one("#rule-kind")).select_by_value("pattern")
    found = [r for r in grammar.find(target="the", min_words=1).top(10**6) if r.labels]
    assert tab.one("#rule-status").text.startswith(f"{len(found)} rules")
    shown = tab.rules()[: len(found)]
    assert [row[1:] for row in shown] == sides(found[:100])
    assert [float(row[0]) for row in shown] == pytest.approx(
        [r.count for r in found[:100]], abs=0.06
    )

    derivations = run_derivations(experiment.folder)
    using = [
        d for d in derivations if any(step[2:4] == (found[0].source, found[0].target) for step in d)
    ]
    assert f"Sampled in {len(using)} pair" in tab.all("#rule-detail h3")[-1]
    tab.one(".example a").click()
    line = int(tab.one("#pair-line").get_property("value"))
    assert derivations[derivations.index_of_line(line)].pair in [d.pair for d in using]
    assert tab.all("#pair-steps .chosen .rule") == [str(found[0])]
    tab.one("#pair-steps .choice").click()
    assert tab.all("#rule-title") == tab.all("#pair-steps .rule")[:1]


def test_hieros_rules_get_examples_from_a_sampled_system(tab, experiment):
    tab.open(experiment.folder / "report.html")
    tab.one("#rule-systems :nth-child(2)").click()
    Select(tab.one("#rule-kind")).select_by_value("phrase")
    rule = (
        load_model(experiment.folder, "hiero").grammar.find(nonterminals=0, min_words=2).top(1)[0]
    )
    assert tab.all("#rule-title") == [str(rule)]
    assert tab.all(".example:first-child .own") == [*rule.source, *rule.target]
    tab.one("#rule-more").click()
    assert len(tab.rules()) == 200
    with pytest.raises(InputError, match="system='type' or system='token'"):
        run_derivations(experiment.folder, "hiero")


def test_a_grid_has_the_links_and_the_sampled_rules(tab, experiment):
    tab.open(experiment.folder / "report.html")
    tab.one("#pair-systems :nth-child(2)").click()
    derivations = run_derivations(experiment.folder, "token")
    for index in range(0, len(derivations), 20):
        derivation = derivations[index]
        tab.type("#pair-line", str(derivations.corpus.line_numbers[index]), Keys.ENTER)
        assert tab.all("#pair-steps .rule") == list(map(str, derivation))
        cell = tab.all(".lines", "each.getBBox().height")[0] / len(derivation.pair.source)
        boxes = tab.all(".step", "(b => [b.y, b.y + b.height, b.x, b.x + b.width])(each.getBBox())")
        assert [tuple(round(x / cell) for x in box) for box in boxes] == [
            s.node for s in derivation
        ]
        dots = re.findall(r"M([\d.]+) ([\d.]+)", tab.one(".links").get_dom_attribute("d"))
        assert [(float(y) // cell, float(x) // cell) for x, y in dots] == derivation.pair.links

    ActionChains(tab.browser).move_to_element(tab.one("#pair-steps :last-child.choice")).perform()
    assert tab.all("#pair-grid .own") == [*derivation[-1].source, *derivation[-1].target]
    tab.type("#pair-search", "no-such-word")
    assert not tab.one("#pair-view").is_displayed()


@pytest.mark.parametrize(("options", "system"), [([], "type"), (["--system=hiero"], "hiero")])
def test_show_takes_an_experiments_system(experiment, options, system, capfd):
    assert main(["show", str(experiment.folder), *options]) == 0
    out, err = capfd.readouterr()
    rules = load_model(experiment.folder, system).grammar.top(20)
    assert [line.split(None, 1)[1] for line in out.splitlines()] == list(map(str, rules))
    assert f"System: {system}." in err


def test_an_experiment_with_no_sampled_system(tab, tmp_path):
    quick = {"tuning": TuningSettings(passes=1), "test": False}
    run_experiment(demo_corpus(60), tmp_path, systems="hiero", **quick)
    tab.open(write_report(tmp_path))
    assert len(tab.rules()) == 100
    assert "no sampled derivations" in tab.one("#pair-status").text
    assert "Give --test SRC REF" in tab.one("#test-status").text
    assert not tab.one("#test-controls").is_displayed()


def test_the_size_is_bounded_and_the_most_used_rules_keep_their_examples(tmp_path):
    rng = random.Random(0)
    words = [f"{'<' * 5}{n}" for n in range(300)]
    pairs = [random_pair(rng, 12, words) for _ in range(3000)]
    freak = (["x" * 10**6], ["y"], "0-0")
    late = [(["late"] * 12, ["LATE"] * 12, [(i, j) for i in range(12) for j in range(12)])] * 300
    sample(corpus_from_pairs([freak, *pairs, *late]), out=tmp_path, iters=1)
    path = write_report(tmp_path, max_megabytes=1)
    assert 400_000 < path.stat().st_size < 1_000_000
    data = re.search('<script id="data".*?>(.*?)</script>', path.read_text("utf-8"), re.DOTALL)[1]
    [[_, rules, kept, _]] = json.loads(data)
    assert 100 < len(rules) < len(run_grammar(tmp_path))
    assert 100 < len(kept) < 3000
    assert sum(pair[1].startswith("late") for pair in kept) == 3


def test_the_same_run_gives_the_same_page(tmp_path, capfd):
    sample(demo_corpus(20), out=tmp_path, iters=0, model="pyp")
    page = write_report(tmp_path).read_text("utf-8")
    assert "pyp is approximate" in page
    assert main(["report", str(tmp_path), "--out=/dev/stdout"]) == 0
    assert capfd.readouterr().out == page
    for options in ([tmp_path, "--out", tmp_path / "run.json"], [tmp_path / "absent"]):
        assert main(["report", *map(str, options)]) == 2
    assert not (tmp_path / "absent").exists()
