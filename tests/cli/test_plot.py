import subprocess
import sys
from pathlib import Path

import pytest

from scfg_sampler import demo_corpus, run_experiment
from scfg_sampler.cli.main import main
from scfg_sampler.report.convergence import plot_runs

from support.runs import make_run, make_seeds


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_panel_shows_its_columns_from_the_first_iteration_kept():
    runs = [make_run("a", range(5)), make_run("b", [0, 2, 4, 6])]
    figure = plot_runs(runs, by=["iteration", "time"], panels="types,likelihood", skip=3)
    assert [[line.get_xydata().tolist() for line in axes.lines] for axes in figure.axes] == [
        [[[3, 9], [4, 9]], [[3, 9]]],
        [[[3, -997], [4, -996]], [[3, -994]]],
        [[[0.75, 9], [1, 9]], [[0.75, 9]]],
        [[[0.75, -997], [1, -996]], [[0.75, -994]]],
    ]


def test_a_long_line_is_thinned_but_keeps_its_ends():
    line = plot_runs([make_run("a", range(5001))] * 2, panels="types", skip=7).axes[0].lines[0]
    assert len(line.get_xdata()) == 200
    assert line.get_xdata()[[0, -1]].tolist() == [7, 5000]


def test_lines_differ_without_their_colours():
    lines = plot_runs([make_run("a")] * 12, panels="types").axes[0].lines
    assert len({(line.get_linestyle(), line.get_marker()) for line in lines}) == 12


def test_names_stay_text():
    names = ["_hidden", r"$\oops$ 5%", "long " * 30]
    figure = plot_runs([make_run(name) for name in names], "p.png", panels="types", title="$^$")
    (legend,) = figure.legends
    assert [text.get_text() for text in legend.get_texts()] == names
    assert legend.get_window_extent().width <= figure.bbox.width


@pytest.mark.parametrize(
    ("out", "start"), [("new/p.PNG", b"\x89PNG"), ("p.svg", b"<?xml"), ("p.pdf", b"%PDF")]
)
def test_formats(out, start):
    assert main(["plot", make_run("a"), "--panels=likelihood", "--out", out]) == 0
    assert Path(out).read_bytes().startswith(start)


def test_a_name_without_a_known_suffix_takes_any_format():
    plot_runs([make_run("a")], "tmp.x7Qz9", panels="types", format="pdf")
    assert Path("tmp.x7Qz9").read_bytes().startswith(b"%PDF")


def test_without_out_no_file_is_replaced(capsys):
    Path("plot.png").write_text("mine")
    Path("plot-2.png").symlink_to("elsewhere")
    Path("plot-3.png").mkdir()
    assert main(["plot", make_run("a"), "--panels=types"]) == 0
    assert main(["plot", "a", "--panels=types", "--format=svg"]) == 0
    assert "plot-4.png" in capsys.readouterr().err
    assert Path("plot.png").read_text() == "mine" and not Path("elsewhere").exists()
    assert Path("plot-4.png").read_bytes().startswith(b"\x89PNG")
    assert Path("plot.svg").read_bytes().startswith(b"<?xml")


def test_a_failed_plot_frees_its_name(monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fail)
    assert main(["plot", make_run("a"), "--panels=types"]) == 1
    assert [path.name for path in Path().iterdir()] == ["a"]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"model": "dp"}, "models"),
        ({"alpha": 9}, "model parameters"),
        ({"words": ("b",)}, "corpora"),
        ({"words": ("b",), "model": "dp"}, "corpora and models"),
        ({"schedule": "token", "seed": 4, "ranks": 2}, None),
    ],
)
def test_likelihoods_that_do_not_compare_are_marked(other, cause):
    figure = plot_runs([make_run("a"), make_run("b", **other)], title="mine", labels=["x", "y"])
    caveat = f"These likelihoods do not compare:\nthe {cause} differ" if cause else ""
    assert [axes.get_title() for axes in figure.axes] == [caveat, "", ""]


def test_an_experiment_is_a_run_for_each_sampled_system():
    systems = "type,hiero,token"
    run_experiment(demo_corpus(80), "e", systems=systems, iters=3, tune_passes=1, threads=1)
    (legend,) = plot_runs("e").legends
    assert sorted(text.get_text() for text in legend.get_texts()) == ["token", "type"]
    assert main(["plot", "e", make_run("a"), "--labels", "x", "y", "z"]) == 0


def test_seeds_get_a_verdict_while_one_has_yet_to_start(capsys, caplog):
    runs = make_seeds(Path(), [None, range(61), range(1, 62)])
    assert main(["plot", *map(str, runs), "--panels=types", "--labels", "x", "y", "z"]) == 0
    printed = capsys.readouterr()
    assert "0 has no trace yet" in caplog.text
    for phrase in ("2 seeds", "iterations 31 to 60", "still rising", "--resume --iters 120"):
        assert phrase in printed.out


def test_a_piped_picture_is_alone_on_standard_output(capfdbinary):
    make_seeds(Path(), [range(3), range(3)])
    assert main(["plot", "0", "1", "--panels=types", "--out=/dev/stdout", "--format=svg"]) == 0
    printed = capfdbinary.readouterr()
    assert printed.out.startswith(b"<?xml") and printed.out.endswith(b"</svg>\n")
    assert b"Too short" in printed.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing", "Check the path"),
        (".", "holds no run.json"),
        ("starting", "no trace yet"),
        ("a --skip 31", "from 0 to 30"),
        ("a --panels bleu", "likelihood, tokens, types"),
        ("a --by day", "iteration, time"),
        ("a --labels x y", "one for each"),
        ("a --out p.jpg", ".png, .svg or .pdf"),
        ("a --out p.png --format svg", "--format svg contradicts the name p.png"),
        ("a --out p.JPG --format png", "contradicts"),
        ("a --out p.png.gz --format png", "contradicts"),
        ("a --out a/trace.tsv --format png", "is an input"),
    ],
)
def test_mistakes(capsys, arguments, message):
    make_run("a")
    make_run("starting", None)
    assert main(["plot", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in Path().iterdir()) == ["a", "starting"]


def test_slow_libraries_wait_until_they_are_needed():
    program = "import sys, scfg_sampler.cli.plot; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"matplotlib", "arviz_stats"} & set(modules)
