import json
import subprocess
import sys

import pytest

from support.shared import shared

COMMAND = [sys.executable, "-m", "scfg_sampler", "translate"]


def translate(text, *options):
    return subprocess.run([*COMMAND, *map(str, options)], input=text, capture_output=True)


def parse(lines):
    rows = [line.split(" ||| ") for line in lines.splitlines()]
    return [
        (
            number,
            text,
            {n: float(v) for n, v in (f.split("=") for f in values.split())},
            float(total),
        )
        for number, text, values, total in rows
    ]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("1best.txt", "--kbest 1"),
        ("1best.span4.txt", "--kbest 1 --span-limit 4"),
        ("10best.unique.txt", "--kbest 10 --unique"),
        ("10best.derivations.txt", "--kbest 10"),
    ],
)
def test_gives_cdecs_output(name, options):
    case = shared("conformance", "decoder")
    done = translate(
        (case / "input.txt").read_bytes(),
        *("--grammar", case / "grammar.scfg", "--lm", case / "lm3.arpa"),
        *("--weights", case / "weights", "--span-limit=10", "--pop-limit=200", *options.split()),
    )
    for ours, theirs in zip(
        parse(done.stdout.decode()), parse((case / name).read_text("utf-8")), strict=True
    ):
        assert (ours[0], ours[3]) == (theirs[0], pytest.approx(theirs[3], abs=1e-3))
        if "derivations" not in name:  # that list has ties
            assert ours[1] == theirs[1]
            for feature in ours[2] | theirs[2]:
                assert ours[2].get(feature, 0) == pytest.approx(theirs[2].get(feature, 0), abs=1e-3)


@pytest.fixture
def model(tmp_path):
    (tmp_path / "grammar").write_text(
        "[X] ||| a ||| A ||| EgivenF=0.1\n[X] ||| [X,1] b ||| B [X,1] ||| EgivenF=0.2\n"
    )
    return ["--grammar", str(tmp_path / "grammar")]


@pytest.mark.parametrize("threads", [1, 2])
def test_one_line_in_gives_one_line_out(model, threads):
    text = "\ufeffa  b\r\n\n \nx\u2028y ||| a\ra\na".encode()
    done = translate(text, *model, "--threads", threads)
    assert done.stdout.decode() == "B A\n\n\nx\u2028y ||| A A\nA\n"


@pytest.mark.parametrize("threads", [1, 2])
def test_answers_each_line_before_the_next_comes(model, threads):
    command = [*COMMAND, *model, f"--threads={threads}"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=subprocess.DEVNULL) as process:
        for line, answer in ((b"a\n", b"A\n"), (b"a b\n", b"B A\n")):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == answer
    assert process.returncode == 0


def test_kbest_lines_keep_their_fields(model):
    lines = parse(translate(b"|||\n\n", *model, "--kbest", 2).stdout.decode())
    assert [line[:2] for line in lines] == [("0", "&#124;&#124;&#124;"), ("1", "")]


def test_derivations(model, tmp_path):
    translate(b"a b\n", *model, "--derivations", tmp_path / "trees")
    [tree] = json.loads((tmp_path / "trees").read_text())["trees"]
    assert (tree["span"], tree["source"], tree["target"]) == ([0, 2], [1, "b"], ["B", 1])
    assert [(child["span"], child["target"]) for child in tree["children"]] == [([0, 1], ["A"])]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (b"a\n\xff\n", [], "standard input, line 2: the text is not UTF-8"),
        (b"a\ra b\r", [], "standard input, line 1: lines end with CR alone"),
        (b"a\n", ["--pop-limit", 0], "--pop-limit cannot be 0"),
        (b"a\n", ["--kbest", 0], "--kbest cannot be 0"),
        (b"a\n", ["--threads", 0], "--threads cannot be 0"),
        (b"a\n", ["--lm", "nowhere"], "nowhere: No such file"),
    ],
)
def test_mistakes(model, text, options, message):
    done = translate(text, *model, *options)
    assert done.returncode == 2
    assert message in done.stderr.decode().splitlines()[-1]


def test_derivations_replace_no_input(model, tmp_path):
    (tmp_path / "text").write_text("a\n")
    for path in (tmp_path / "grammar", tmp_path / "text"):
        before = path.read_bytes()
        with (tmp_path / "text").open("rb") as text:
            command = [*COMMAND, *model, f"--derivations={path}"]
            done = subprocess.run(command, stdin=text, capture_output=True)
        assert (done.returncode, path.read_bytes()) == (2, before)
        assert b"Give another --derivations" in done.stderr


@pytest.mark.parametrize(("format", "best"), [("cdec", b"B\n"), ("joshua", b"A\n")])
def test_the_grammars_format_can_be_named(tmp_path, format, best):
    (tmp_path / "grammar").write_text("[X] ||| a ||| A ||| 1\n[X] ||| a ||| B ||| 2\n")
    (tmp_path / "weights").write_text("PhraseModel_0 1\nPassThrough -9\n")
    files = ["--grammar", tmp_path / "grammar", "--weights", tmp_path / "weights"]
    done = translate(b"a\n", *files, "--grammar-format", format)
    assert done.stdout == best
    assert b"--grammar-format" not in done.stderr


def test_a_dictionary_needs_no_weights(model, tmp_path):
    with (tmp_path / "grammar").open("a") as grammar:
        grammar.write("[X] ||| a ||| entry ||| Dictionary=1\n")
    assert translate(b"a\n", *model).stdout == b"entry\n"
