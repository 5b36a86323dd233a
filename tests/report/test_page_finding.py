"""Finding rules and lines in the report."""

from itertools import product

import pytest

from scfg_sampler import corpus_from_pairs, load_model, run_derivations, sample, write_report
from scfg_sampler.cli.main import main
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.pipeline.viewing import counted_grammar
from scfg_sampler.report.page import Page, System

WORDS = ["niños", "nino", "niño", "está", "本", "を", "straße", "كَتَبَ", "कम", "काम"]


@pytest.fixture(scope="module")
def words_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    lines = [f"{word} ||| w{k} ||| 0-0" for k, word in enumerate(WORDS)]
    lines += ["本 を ||| book ||| 0-0 1-0", "el niño ||| boy ||| 0-0 1-0", "un ||| linked ||| "]
    (folder / "bitext").write_text("\n".join([*lines, *lines[:2], lines[-2]]) + "\n", "utf-8")
    assert main(["sample", f"--bitext={folder}/bitext", f"--out={folder}/run", "--iters=1"]) == 0
    return write_report(folder / "run")


def test_search_forgives_and_puts_exact_matches_first(tab, words_page):
    tab.open(words_page)
    for query, expected in {
        "nino": ["nino", "el niño", "niño", "niños"],
        "NIÑO": ["niño", "el niño", "nino", "niños"],
        "esta\u0301": ["está"],
        "本\u3000を": ["本 を"],
        "strasse": ["straße"],
        "كتب": ["كَتَبَ"],
        "कम": ["कम"],
        "el niño → boy": ["el niño"],
        "boy → el niño": [],
    }.items():
        tab.fill("#rule-search", query)
        assert [source for _, source, _ in tab.rules()] == expected, query
    tab.fill("#pair-search", "esta")
    assert tab.all("#pair-text .sentence") == ["está", "w3"]


def test_a_rule_is_found_as_it_is_displayed(page):
    page.fill("#rule-kind", "pattern")
    for _, source, target in page.rules()[:100:20]:
        page.fill("#rule-search", f"{source} → {target}")
        assert page.rules()[0][1:] == [source, target]


def test_an_absent_line_has_its_reason(page, experiment, words_page):
    def remark(line):
        page.fill("#pair-line", line)
        return page.one("#pair-status").text

    sampled = set(run_derivations(experiment.folder).corpus.line_numbers.tolist())
    line = min(set(range(1, 201)) - sampled)
    assert remark(line).startswith(f"Line {line} was held out of training, to tune or to test on.")
    page.open(words_page)
    assert remark(13).startswith("Line 13 was skipped (unlinked). This is line 14.")
    assert remark(17).startswith("Line 17 is past the end of the corpus.")


def gap_links(rule):
    gaps = [at for at, symbol in enumerate(rule.source) if not isinstance(symbol, str)]
    return [(at, rule.target.index(rule.source[at])) for at in gaps]


@pytest.mark.parametrize("system", ["type", "hiero"])
def test_reordering_is_a_gap_that_crosses_a_gap_or_a_link(tab, experiment, system):
    def reorders(rule):
        gaps = gap_links(rule)
        return any((i - k) * (j - m) < 0 for (i, j), (k, m) in product(gaps, gaps + rule.links))

    rules = load_model(experiment.folder, system).grammar
    expected = set(map(str, filter(reorders, rules)))
    place = f"#rules?rules.system={system}&rules.kind=reordering"
    tab.open(experiment.folder / "report.html", place)
    assert tab.one("#rule-status").text == f"{len(expected):,} rules."
    shown = {f"{source} → {target}" for _, source, target in tab.rules()}
    assert shown <= expected
    assert "la X1 joven → the young X1" in expected


def test_examples_are_pairs_whose_links_allow_the_rule(tab, tmp_path):

    corpus = corpus_from_pairs(
        [
            ("a の b 。", "B A .", "0-1 2-0 3-2"),
            ("a の b 。", "A B .", "0-0 2-1 3-2"),
            ("a の b 。", "B A .", "0-1 0-0 2-0 3-2"),
            ("c a の b 。", "C the B A .", "0-0 1-3 3-2 4-4"),
            ("a の b 。", "B A . !", "0-1 2-0 3-3"),
        ]
    )
    run = sample(corpus, out=tmp_path, iters=0)
    systems = [
        System.of("hiero", extract_hiero(corpus), None, corpus.steps, 10**6),
        System.of("type", run.grammar, run_derivations(tmp_path), corpus.steps, 10**6),
    ]
    (tmp_path / "page.html").write_bytes(Page("", "", {}, [], systems, {}, {}).render())
    tab.open(tmp_path / "page.html")
    tab.fill("#rule-search", "X1 の X2 。 → X2 X1 .")
    assert tab.all("#rule-title") == ["X1 の X2 。 → X2 X1 ."]
    assert tab.all(".example a") == ["line 1", "line 4"]
    assert tab.all(".example:last-child .within") == ["a", "b", "B", "A"]


def test_the_search_for_examples_of_a_rule_with_many_gaps_gives_up(page):
    text, links = " ".join("w" * 60), [k // 2 for k in range(120)]
    system = {"pairs": [{"source": text, "target": text, "links": links}]}
    source, target = (" ".join(f"\t{k}" for k in order) for order in ("123456", "246135"))
    fits = page.run("return fitsOf(...arguments)", system, {"source": source, "target": target}, 1)
    assert fits == {"found": [], "gaveUp": True}


def test_a_derivations_rule_is_shown_in_the_list(page, experiment):
    derivations = run_derivations(experiment.folder)
    uses = {
        str(step): (int(line), k)
        for line, derivation in zip(derivations.corpus.line_numbers, derivations, strict=True)
        for k, step in enumerate(derivation, 1)
    }
    grammar = counted_grammar(experiment.folder)[0]
    listed = list(map(str, grammar.top(len(grammar))))
    late = next(rule for rule in listed[100:][::-1] if rule in uses)
    for rule in (late, min(uses.keys() - set(listed))):
        line, k = uses[rule]
        page.fill("#rule-search", "no-such-word")
        page.fill("#rule-kind", "word")
        page.fill("#pair-line", line)
        page.one(f"#pair-steps > :nth-child({k})").click()
        count, source, target = page.all("#rule-list .chosen td")
        assert [f"{source} → {target}"] == page.all("#rule-title") == [rule]
        assert (count == "–") == (rule != late)
        assert page.has_focus("#rule-list .chosen")
        assert (page.value("#rule-search"), page.value("#rule-kind")) == ("", "all")


def test_a_right_to_left_side_reads_from_the_right(tab, tmp_path):
    pairs = [(f"the big {k} house", f"{k} בית גדול", "0-1 1-2 2-0 3-1") for k in ("A", "B", "C")]
    sample(corpus_from_pairs(pairs), out=tmp_path, iters=0)
    tab.open(write_report(tmp_path))
    for sentence, is_rightward in ((1, True), (2, False)):
        words = f"#pair-text > :nth-child({sentence}) > *"
        lefts = tab.all(words, "each.getBoundingClientRect().x")
        assert lefts == sorted(lefts, reverse=not is_rightward)
    symbols = "#pair-steps > :first-child .rule > :last-child > *"
    lefts = tab.all(symbols, "each.getBoundingClientRect().x")
    assert len(lefts) > 1
    assert lefts == sorted(lefts, reverse=True)
