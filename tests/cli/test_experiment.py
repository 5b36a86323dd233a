import csv
import json
import subprocess
import sys
from contextlib import chdir

import pytest

from scfg_sampler.cli.main import main
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.pipeline.system import load_model
from scfg_sampler.translation.decoder.search import SearchOptions

from support.processes import mpirun, run, write_bitext

QUICK = ["--iters=2", "--hold-out=20", "--pop-limit=5", "--tune-passes=2", "--tune-seed=3"]
QUICK += ["--tune-pop-limit=4"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with chdir(home := tmp_path_factory.mktemp("home")):
        assert main(["experiment", "--systems=token,type-one-stage", *QUICK]) == 0
    return home / "experiments" / "001"


def translate(folder, *options):
    command = [sys.executable, "-m", "scfg_sampler", "translate", folder, *options]
    return subprocess.check_output(command, input=(folder / "held-out/test.source").read_bytes())


def test_the_demo_gives_a_table(folder):
    rows = [*csv.DictReader((folder / "results.tsv").read_text().splitlines(), delimiter="\t")]
    assert [row["system"] for row in rows] == ["token", "type-one-stage"]
    for row in rows:
        assert int(row["rules"]) > 100
        assert float(row["dev_bleu"]) > 70 and float(row["test_bleu"]) > 70


def test_a_second_run_reuses_every_stage(folder, capsys):
    table = (folder / "results.tsv").read_text()
    assert main(["experiment", "--systems=token,type-one-stage", *QUICK, f"--out={folder}"]) == 0
    out, err = capsys.readouterr()
    assert out.split() == table.split()
    assert err.count(": reused") == 9
    assert "type-one-stage is not exact" in err
    assert "Seen in training: 0.0% of sources, 0.0% of references" in err


def test_translate_takes_the_folder(folder, tmp_path):
    assert translate(folder, "--system=token") == (folder / "token/test.txt").read_bytes()
    (tmp_path / "weights").write_text("PassThrough 100\nGlue 1\n")
    copied = translate(folder, "--weights", tmp_path / "weights")
    assert copied == (folder / "held-out/test.source").read_bytes()


def test_tune_takes_the_folder_and_replaces_none_of_it(folder, tmp_path, capsys):
    dev = [str(folder / "held-out" / f"dev.{side}") for side in ("source", "target")]
    command = ["tune", str(folder), "--system=token", "--passes=1", "--dev", *dev]
    assert main([*command, f"--out={tmp_path / 'weights'}"]) == 0
    assert (tmp_path / "weights").read_text() == (folder / "token/weights.txt").read_text()
    assert main([*command, f"--out={folder / 'token/weights.txt'}"]) == 2
    assert "is an input" in capsys.readouterr().err


def test_translate_needs_a_model(folder, capsys):
    for options, message in [
        ([], "--grammar"),
        ([str(folder.parent)], "experiment.json"),
        ([str(folder), "--system=hiero"], "choose one of token, type-one-stage"),
        (["--grammar=g", "--system=type"], "--system"),
    ]:
        assert main(["translate", *options]) == 2
        assert message in capsys.readouterr().err


def test_the_model_keeps_the_experiments_span_limit(folder):
    assert load_model(folder).options == SearchOptions(pop_limit=5, span_limit=20)


@pytest.fixture
def small(tmp_path):
    bitext = write_bitext(demo_corpus(150), tmp_path / "in")
    return ["experiment", f"--bitext={bitext}", f"--out={tmp_path / 'out'}", *QUICK]


def test_hieros_options_amend_its_preset(small, tmp_path):
    assert main([*small, "--systems=hiero", "--hiero-max-nonterminals=0"]) == 0
    grammar = load_model(tmp_path / "out").grammar
    assert "EgivenFCoherent" in grammar.feature_names
    assert all(isinstance(symbol, str) for rule in grammar for symbol in rule.source)
    assert main([*small, "--systems=hiero", "--hiero-max-span=3", "--no-hiero-coherent"]) == 0
    assert "EgivenFCoherent" not in load_model(tmp_path / "out").grammar.feature_names


@pytest.mark.parametrize(
    "option",
    [
        "--tune-passes",
        "--tune-seed",
        "--tune-pop-limit",
        "--hiero-max-span",
        "--hiero-significance",
        "--max-span",
    ],
)
def test_an_error_names_the_option_as_it_was_typed(option, capsys):
    assert main(["experiment", f"{option}=-1"]) == 2
    assert f"error: {option} cannot be" in capsys.readouterr().err


def test_ranks_share_the_sampling_and_their_number_is_one_of_its_inputs(small, tmp_path, capsys):
    done = run(*mpirun(2), sys.executable, "-m", "scfg_sampler", *small, "--systems=type")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("test_bleu") == 1
    assert json.loads((tmp_path / "out/type/run/run.json").read_text())["ranks"] == 2
    assert main([*small, "--systems=type"]) == 0
    assert "type/sample: redone, since the number of ranks changed." in capsys.readouterr().err


def test_ranks_and_threads_tune_and_decode_to_the_same_bytes(small, tmp_path):
    command = [option for option in small if "pop-limit" not in option] + ["--systems=hiero"]
    done = run(*mpirun(3), sys.executable, "-m", "scfg_sampler", *command)
    assert done.returncode == 0, done.stderr
    for threads in (1, 2):
        assert main([*command, f"--threads={threads}", f"--out={tmp_path / str(threads)}"]) == 0
        for name in ("hiero/weights.txt", "hiero/dev.txt", "hiero/test.txt"):
            assert (tmp_path / str(threads) / name).read_text() == (
                tmp_path / "out" / name
            ).read_text()
