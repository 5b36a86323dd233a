"""`scfg hiero`, as a user runs it."""

import pytest

from scfg_sampler.cli.main import main
from scfg_sampler.grammar.formats import load_grammar

BITEXT = "a de b ||| B A ||| 0-1 2-0\na ||| A ||| 0-0\n"


@pytest.fixture
def bitext(tmp_path):
    path = tmp_path / "bitext"
    path.write_text(BITEXT)
    return path


@pytest.mark.parametrize("format", ["cdec", "moses", "joshua"])
@pytest.mark.parametrize(
    ("options", "sources"),
    [
        ("", "a, b, a de b, X1 de b, a de X1"),
        ("--max-nonterminals=0", "a, b, a de b"),
        ("--no-aligned-terminal", "a, b, a de b, X1 de b, a de X1, X1 de X2"),
        ("--preset=moses", "a, b, a de, de b, a de b, X1 b, a X1"),
        ("--preset=moses --tight", "a, b, a de b"),
        ("--min-count=2", "a"),
        ("--max-rules=2", "a, b"),
        ("--significance=alpha-epsilon --most-significant=1", "b"),
    ],
)
def test_options_choose_the_rules(bitext, format, options, sources):
    out = bitext.with_name("grammar.gz")
    command = [
        "hiero",
        f"--bitext={bitext}",
        f"--out={out}",
        f"--format={format}",
        "--preset=tight",
    ]
    assert main([*command, *options.split()]) == 0
    found = [str(rule).split(" → ")[0] for rule in load_grammar(out, format)]
    assert sorted(found) == sorted(sources.split(", "))


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--out={}", "would be overwritten"),
        ("--min-count=9", "no Hiero rule is left"),
        ("--significance=high", "--significance cannot be 'high'"),
    ],
)
def test_mistakes_are_named(bitext, capsys, option, message):
    assert main(["hiero", f"--bitext={bitext}", option.format(bitext)]) == 2
    assert message in capsys.readouterr().err
    assert bitext.read_text() == BITEXT
