import shutil
from pathlib import Path

import networkx as nx
import pytest

from scfg_sampler import demo_corpus, read_bitext, run_derivations, run_grammar, sample
from scfg_sampler.cli.main import main

from support.processes import write_bitext


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Line 2 of the input has no links, so the pairs after it are a line further down."""
    folder = tmp_path_factory.mktemp("show")
    first, *rest = write_bitext(demo_corpus(200), folder / "in").read_text().splitlines(True)
    (folder / "in").write_text("".join([first, "a ||| b |||\n", *rest]))
    last = {}

    def keep(chain, row):
        last[row.iteration] = chain.derivation(1)

    run = sample(read_bitext(folder / "in"), out=folder / "run", iters=12, on_iteration=keep)
    assert run.derivations[1].cuts == last[12].cuts != last[0].cuts
    return folder, last[12]


@pytest.fixture
def show(made, monkeypatch, capfd):
    monkeypatch.chdir(made[0])

    def run(*options, status=0):
        assert main(["show", *options]) == status
        return capfd.readouterr()

    return run


def lines(rules):
    return "".join(f"{rule.count:10.1f}  {rule}\n" for rule in rules)


def test_the_top_rules(show):
    grammar = run_grammar("run")
    assert show("run").out == lines(sorted(grammar, key=lambda rule: -rule.count)[:20])
    rule = grammar.top(1)[0]
    values = show("run", "--top=1", "--features").out.split("\t")[1].split()
    assert [value.split("=")[0] for value in values] == list(rule.features)


def test_the_rules_that_hold_a_word(show):
    rules = run_grammar("run").top(10**6)
    holding = [r for r in rules if "the" in r.target and "la" in r.source]
    assert show("run", "--word=the", "--word=la", "--top=9999").out == lines(holding) != ""
    found = show(
        "run", "--source-word=la", "--target-word=the", "--nonterminals=0", "--min-words=2"
    )
    assert found.out == lines([r for r in holding if not r.labels and len(r.source) > 1][:20]) != ""
    out, err = show("run", "--source-word=the")
    assert (out, "None of the" in err) == ("", True)


def test_a_grammar_file_without_counts(show):
    Path("rules").write_text("[X] ||| a [X,1] ||| [X,1] A ||| P=1\n[X] ||| b ||| B ||| P=1\n")
    out, err = show("rules", "--word=A")
    assert (out, "gives no counts" in err) == ("a X1 → X1 A\n", True)


def test_a_sentence_is_named_by_its_line_and_shown_as_last_sampled(show, made):
    derivation = made[1]
    text = Path("in").read_text().splitlines()[2].replace(" ||| ", "\n")
    assert show("run", "--sentence=3").out == f"{text}\n\n{derivation}\n"
    graph = nx.parse_graphml(show("run", "--sentence=3", "--forest=graphml").out)
    assert sum(bool(cut) for _, cut in graph.nodes(data="cut")) == len(derivation)
    show("run", "--sentence=3", "--forest=dot", "--out=new/forest.dot")
    assert Path("new/forest.dot").read_text().count("filled") == len(derivation)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("run --sentence 0", "from 1 to 201"),
        ("run --sentence 2", "--sentence 3"),
        ("run --forest dot", "needs --sentence"),
        ("run --sentence 1 --word a", "--word is for rules"),
        ("run --sentence 1 --forest dot --max-hyperedges 2", "raise --max-hyperedges"),
        ("run --word=", "is empty"),
        ("run --top 0", "--top cannot be 0"),
        ("run --system type", "not an experiment"),
        ("run --out run/trace.tsv", "would be overwritten"),
        ("run/grammar.gz --sentence 1", "not a folder"),
        (".", "holds no run.json and no experiment.json"),
        ("absent", "No such file"),
    ],
)
def test_a_mistake_gives_its_remedy(show, options, phrase):
    assert phrase in show(*options.split(), status=2).err


def test_a_checkpoint_of_another_run_is_refused(show, tmp_path):
    sample(demo_corpus(5), out=tmp_path, iters=0)
    shutil.copy("run/checkpoint.npz", tmp_path)
    assert "checkpoint.npz" in show(str(tmp_path), "--sentence=1", status=2).err
    assert len(run_derivations("run")) == 200
