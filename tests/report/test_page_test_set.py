"""The test set in the report."""

import json
import shutil

import pytest
from sacrebleu import CHRF
from selenium.webdriver import Keys

from scfg_sampler import load_model, write_report
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.report.page import Page, System
from scfg_sampler.report.translations import Translations
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.steps import TextSteps

from support.awkward import WORDS


def explanation(text, **fields):
    empty = {"confidence": None, "line": None, "words": [], "output": [], "rules": []}
    return {"text": text, "origin": "rules"} | empty | fields


def lines(tab):
    return [int(text.split()[1]) for text in tab.all(".tested .line")]


@pytest.fixture
def show(tab, experiment, tmp_path):
    """Opens a page that has these translations."""

    def open_page(translations):
        rules = load_model(experiment.folder).grammar.most_used(1)
        systems = [System.of("a", rules, None, TextSteps(), 1000)]
        page = Page("", "", {}, [], systems, {}, {}, translations=translations)
        (tmp_path / "page.html").write_bytes(page.render())
        tab.open(tmp_path / "page.html")

    return open_page


def test_two_systems_stand_side_by_side_with_the_worst_first(page, experiment):
    sources, [references] = ExperimentFolder(experiment.folder).test_set()
    names = ("hiero", "token")
    texts = [read_sentences(experiment.folder / name / "test.txt") for name in names]
    scores = [
        [round(CHRF().sentence_score(text[at], [reference]).score, 1) for text in texts]
        for at, reference in enumerate(references)
    ]
    page.fill("#test-left", "hiero")
    page.fill("#test-right", "token")
    for order, key in {
        "worst": lambda line: sum(scores[line - 1]),
        "difference": lambda line: -abs(scores[line - 1][0] - scores[line - 1][1]),
        "line": None,
    }.items():
        page.fill("#test-order", order)
        assert lines(page) == sorted(range(1, 21), key=key)
    rows = zip(sources, references, *texts, strict=True)
    assert page.all(".tested .sentence") == [text for row in rows for text in row]
    assert page.all(".output > .small") == [
        f"{name} · chrF {score:.1f}"
        for row in scores
        for name, score in zip(names, row, strict=True)
    ]
    [top, other] = page.all(".tested:first-child .output", "each.offsetTop")
    assert top == other
    page.fill("#test-left", "token")
    assert page.value("#test-right") == "hiero"
    page.fill("#test-search", sources[4].upper())
    assert 5 in lines(page)
    assert len(lines(page)) < 20


def test_a_line_is_explained_by_keyboard_and_by_address(page, experiment):
    page.one("#test-right").send_keys(Keys.TAB)
    page.press(Keys.ARROW_DOWN, Keys.ENTER)
    assert page.has_focus(".tested:nth-child(2)")
    source = page.all(".tested:nth-child(2) .sentence")[0]
    expected = []
    for side in ("left", "right"):
        model = load_model(experiment.folder, page.value(f"#test-{side}"))
        [explained] = model.translator(tokenized=True).explain_all([source])
        expected += [rule["rule"] for rule in explained.to_json()["rules"]]
    assert expected
    assert page.all(".tested:nth-child(2) .used > .rule") == expected
    page.visit(page.browser.current_url)
    assert page.all(".tested:nth-child(2) .used > .rule") == expected
    page.one(".tested:nth-child(2) button").click()
    assert page.all(".explanation") == []


def test_one_system_has_one_column_and_text_stays_text(tab, show):
    rule = {"kind": "edit", "depth": 0, "translation": "<b>", "lines": ["3", "update 2:7"]}
    explanations = [
        explanation(
            WORDS[0],
            words=[{"text": "<i>", "mark": "guessed", "read_as": "<u>"}],
            rules=[rule | {"rule": "<a> X1 → X1 </a>", "alternatives": ["<a> X1 → X1"]}],
        ),
        explanation(WORDS[1], origin="stored", line="12"),
        explanation("something else"),
    ]
    test = EvaluationSet(WORDS, [WORDS, [""] * len(WORDS)])
    show(Translations.of(test, {"a": WORDS}, "a", lambda *_: iter(explanations), 10**5))
    assert tab.all(".tested .sentence") == [word for word in WORDS for _ in range(3)]
    assert not tab.one("#test-left").is_displayed()
    assert tab.all("#test-order option", "each.value") == ["worst", "line"]
    for k, expected in enumerate(
        [
            "Guessed: <i> as <u><a> X1 → X1 </a>edited · gives <b> · from lines 3, update 2:7 · "
            "won over X1",
            "Found among the stored training pairs (line 12).",
            "The model has changed",
            "The model could not be loaded",
        ],
        1,
    ):
        tab.run(f"document.querySelector('.tested:nth-child({k}) button').click()")
        [text] = tab.all(".explanation")
        assert expected in text


def test_only_the_worst_lines_that_fit_are_held_and_explained(tab, show):
    sources = [f"line {k}" for k in range(300)]
    references = ["a fine translation"] * 300
    texts = {"a": references, "b": ["wrong" if k % 3 else "a fine one" for k in range(300)]}
    asked = {"a": 0, "b": 0}

    def explain(system, wanted):
        for source in wanted:
            asked[system] += 1
            yield explanation(texts[system][sources.index(source)])

    held = Translations.of(EvaluationSet(sources, [references]), texts, "b", explain, 8000)
    assert 7000 < len(held.lines.text) <= 8000
    rows = json.loads(held.lines.text)
    assert {row[3][0][0] for row in rows} == {"wrong"}
    assert max(asked.values()) <= len(rows) + 1
    show(held)
    assert f"holds the {len(rows)} worst of the 300" in tab.one("#test-status").text


def test_a_copy_gives_the_same_page_and_a_damaged_one_says_so(tab, experiment, tmp_path, caplog):
    folder = shutil.copytree(experiment.folder, tmp_path / experiment.folder.name)
    assert write_report(folder).read_bytes() == (experiment.folder / "report.html").read_bytes()
    (folder / "hiero/test.txt").write_text("one line\n")
    tab.open(write_report(folder))
    assert "does not hold the test set" in tab.one("#test-status").text
    assert "hiero/test.txt does not have a line for each" in caplog.text
