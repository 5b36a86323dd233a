import gzip
import shutil

import pytest

from scfg_sampler import demo_corpus, sample
from scfg_sampler.cli.main import main
from scfg_sampler.grammar.formats import load_grammar


def scfg_grammar(*arguments):
    return main(["grammar", *map(str, arguments)])


@pytest.fixture(scope="module", params=[10, 13])
def run(request, tmp_path_factory):
    return sample(demo_corpus(200), iters=request.param, out=tmp_path_factory.mktemp("run")).folder


def test_a_run_and_its_file_both_give_grammar_gz(run, capfdbinary):
    for given in (run, run / "grammar.gz"):
        assert scfg_grammar(given) == 0
        assert capfdbinary.readouterr().out == gzip.decompress((run / "grammar.gz").read_bytes())


def test_cut_dictionary_and_filter_go_in_that_order(run, tmp_path):
    assert scfg_grammar(run, "--max-rules=300", "--out", tmp_path / "cut") == 0
    cut = load_grammar(tmp_path / "cut")
    assert len(cut) == 300
    (word,) = next(rule.source for rule in cut if len(rule.source) == 1)
    (tmp_path / "words").write_text("neu\tnew\nalt\told\n")
    (tmp_path / "a").write_text(word)
    (tmp_path / "b").write_text("neu")
    options = [f"--filter={tmp_path / name}" for name in "ab"] + ["--format=moses"]
    options += ["--max-rules=300", "--dictionary", tmp_path / "words"]
    assert scfg_grammar(run, *options, "--out", tmp_path / "new" / "table.gz") == 0
    expected = [str(rule) for rule in cut if rule.source == (word,)] + ["neu → new"]
    assert [str(rule) for rule in load_grammar(tmp_path / "new" / "table.gz")] == expected
    assert {p.name for p in (tmp_path / "new").iterdir()} == {"table.gz", "table.glue", "moses.ini"}


def test_mistakes_get_a_message_and_change_nothing(run, tmp_path, capsys):
    copy = shutil.copytree(run, tmp_path / "copy")
    glue = shutil.copy(run / "grammar.gz", copy / "g.glue")
    before = {path: path.read_bytes() for path in copy.iterdir()}
    for arguments, cause in [
        ([copy, "--out", copy / "grammar.gz"], "is an input"),
        ([glue, "--format=joshua", "--out", copy / "g"], "is an input"),
        ([copy, "--out", copy], "is a folder"),
        ([copy, "--out", copy / "run.json" / "g"], "cannot write in"),
        ([copy, "--max-rules=1", "--out", copy / "g"], "Give at least"),
        ([copy, "--filter", copy / "absent"], "No such file"),
        ([copy, "--lm", glue], "--format moses"),
        ([copy / "absent"], "No such file"),
        ([tmp_path], "no run.json"),
    ]:
        assert scfg_grammar(*arguments) == 2
        assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in copy.iterdir()} == before
    (copy / "checkpoint.npz").unlink()
    assert scfg_grammar(copy, "--max-rules=300") == 2
    assert "checkpoint.npz is gone" in capsys.readouterr().err
