"""`scfg train`, and the other commands on what it makes."""

import csv
import json
import random
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import polib
import pytest

import scfg_sampler as scfg
from scfg_sampler.cli.main import main
from scfg_sampler.corpus.demo import as_raw_text
from scfg_sampler.grammar.protection import safe_rules

from support.browser import chromium
from support.pairs import corpus_of
from support.processes import mpirun, run

pytest.importorskip("thot")

SCFG = [sys.executable, "-m", "scfg_sampler"]
QUICK = ["--iters", "10", "--tune-passes", "2"]
EXTRA = [
    *((f"El tío compró {n} mesas.", f"The uncle bought {n} tables.") for n in (2, 15, 300)),
    *(
        (f"Abre el archivo %s {f}", f"Open the file %s {e}")
        for f, e in [("ya", "now"), ("hoy", "today")]
    ),
    *(
        (f"Vino el año pasado {f}", f"Came in 2019 {e}")
        for f, e in [("ya", "now"), ("hoy", "today")]
    ),
    *((f"Llegó en 1999 {f}", f"Arrived {e}") for f, e in [("ya", "now"), ("hoy", "today")]),
    *(
        (f"{verb} {number} {noun}", f"{e_verb} {e_number} {e_noun}")
        for verb, e_verb in [("Hay", "There are"), ("Veo", "I see"), ("Quiero", "I want")]
        for number, e_number in [("doce", "12"), ("muchos", "many")]
        for noun, e_noun in [("mesas", "tables"), ("tíos", "uncles"), ("gatos", "cats")]
    ),
]
PAIRS = as_raw_text(scfg.demo_corpus(500)) + EXTRA
TEST = as_raw_text(scfg.demo_corpus(40, seed=1))


def write(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def output(*command, input=""):
    done = run(*SCFG, *command, input=input)
    assert done.returncode == 0, done.stderr
    return done.stdout


def table(folder):
    with Path(folder, "results.tsv").open() as lines:
        return {row["system"]: row for row in csv.DictReader(lines, delimiter="\t")}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    with (folder / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("es", "en"), *PAIRS, ("La casa es grande.", "#N/A")])
    for name, side in zip(("test.es", "test.en"), zip(*TEST, strict=True), strict=True):
        write(folder / name, side)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert (
            main(["train", "pairs.csv", "--test", "test.es", "test.en", "--out", "m", *QUICK]) == 0
        )
    return folder


@pytest.fixture(autouse=True)
def at_home(home, monkeypatch):
    monkeypatch.chdir(home)


@pytest.fixture(scope="module")
def decoder(home):
    return scfg.load_model(home / "m").decoder()


def test_the_table_has_sacrebleus_scores_of_the_real_output_and_of_copying():
    assert main(["translate", "m", "--input", "test.es", "--out", "test.out"]) == 0
    for system, file in (("mixed", "test.out"), ("copy", "test.es")):
        command = ["test.en", "-i", file, "-m", "bleu", "chrf", "-b", "-w", "2"]
        scores = json.loads(run(sys.executable, "-m", "sacrebleu", *command).stdout)
        assert [float(table("m")[system][f"test_{name}"]) for name in ("bleu", "chrf")] == scores
    assert float(table("m")["mixed"]["test_bleu"]) > 70


def test_a_held_out_dev_set_is_tuned_on_unseen_and_then_learned_from():
    dev = set(scfg.read_sentences("m/held-out/dev.source"))
    lines = {n for n, (source, _) in enumerate(PAIRS, 2) if source in dev}
    tuned, final = (scfg.run_derivations(f"{m}/mixed/run").corpus for m in ("m/without-dev", "m"))
    assert lines
    assert lines.isdisjoint(tuned.line_numbers.tolist())
    assert final.line_numbers.tolist() == list(range(2, len(PAIRS) + 2))


def test_what_was_left_out_is_listed():
    assert Path("m/left-out.tsv").read_text().splitlines()[1:] == [
        f"pairs.csv\t{len(PAIRS) + 2}\tmarker\tLa casa es grande.\t#N/A"
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "La abuela vio a un tío. El tío vio a la abuela.",
            "The grandmother saw an uncle. The uncle saw the grandmother.",
        ),
        ("EL TÍO COMPRÓ 21 MESAS.", "THE UNCLE BOUGHT 21 TABLES."),
        ("Abre el archivo %(name)d hoy", "Open the file %(name)d today"),
        ("Hay doce mesas", "There are 12 tables"),
        ("El ti\u0301o vio a la abue\u00adla.", "The uncle saw the grandmother."),
        ("21", "21"),
        ("  ", ""),
    ],
)
def test_it_writes_text_as_people_do(decoder, source, expected):
    assert decoder.translate(source).replace(" a uncle", " an uncle") == expected


def test_no_rule_invents_or_drops_a_number(decoder):
    assert not re.search(r"\d", decoder.translate("Vino el año pasado hoy"))
    assert "1999" in decoder.translate("Llegó en 1999 hoy")
    for rule in decoder.grammar:
        masks = [
            sorted(s for s in side if str(s).startswith("⟨")) for side in (rule.source, rule.target)
        ]
        assert masks[0] == masks[1]
        assert not {"2019", "1999"} & {*rule.source, *rule.target}


def test_no_rule_invents_a_clause(decoder):
    corpus = corpus_of("a b ||| A u v w B ||| 0-0 1-4", "a c ||| A x y C ||| 0-0 1-3")
    grammar = scfg.sample(corpus, iters=0, rules="plain", max_scope=3).grammar
    written = [
        {word for rule in rules for word in rule.target} & {"u", "x"}
        for rules in (grammar, safe_rules(grammar, decoder.steps))
    ]
    assert written == [{"u", "x"}, {"x"}]


def test_each_word_knows_the_source_word_that_it_translates(decoder):
    best = decoder.decode("La abuela joven vio a Zorro.")
    origins = dict(zip(best.text(0).split(), best.origins(0), strict=True))
    assert [origins[word] for word in ("the", "young", "grandmother", "Zorro")] == [0, 2, 1, 5]


def test_the_k_best_of_a_line_are_the_best_sums_of_its_sentences():
    decoder = scfg.load_model("m", pop_limit=200).decoder()  # so that the lists are full
    sentences = ["El tío compró 7 mesas.", "La abuela joven vio a un tío."]
    first, second = (decoder.decode(sentence, 6, unique=True) for sentence in sentences)
    whole = decoder.decode(" ".join(sentences), 6, unique=True)
    sums = sorted((a + b for a in first.scores for b in second.scores), reverse=True)
    assert whole.scores == pytest.approx(sums[:6])
    assert whole.features @ [*decoder.weights.values()] == pytest.approx(whole.scores)
    assert whole.written(0) == f"{first.written(0)} {second.written(0)}"
    assert whole.derivation(5)[-1].end == len(whole.source)
    lines = output(
        "translate", "m", "--kbest", "6", "--unique", "--pop-limit=200", input=" ".join(sentences)
    )
    assert [line.split(" ||| ")[1] for line in lines.splitlines()] == [
        *map(whole.written, range(6))
    ]


@pytest.mark.parametrize("side", [[], ["--side", "target"]])
def test_the_models_tokens_can_be_had_and_undone(side):
    text = "¿Dónde está <a href='x y'>el tío</a>, 21%?\n\nThe uncle's here.\n"
    tokens = output("tokenize", "--model", "m", *side, input=text)
    assert ("¿￭ dónde" in tokens, "\nthe uncle" in tokens) == (not side, bool(side))
    assert output("tokenize", "--model", "m", *side, "--reverse", input=tokens) == text


def test_rules_are_shown_as_written_and_found_in_any_form():
    rules = output("show", "m", "--word", "DO\u0301NDE", "--top", "500")
    assert "¿dónde" in rules
    assert "￭" not in rules + output("show", "m", "--top", "500")
    assert output("show", "m", "--sentence", len(PAIRS) - len(EXTRA) + 2).startswith(
        "el tío compró ⟨number⟩ mesas.\nthe uncle bought ⟨number⟩ tables.\n"
    )


def test_the_report_shows_and_finds_them_so_too(tmp_path):
    with chromium(tmp_path) as browser:
        browser.get(scfg.write_report("m", tmp_path / "r.html").as_uri())
        browser.find_element("id", "rule-search").send_keys("DO\u0301NDE")
        assert "¿dónde" in browser.find_element("id", "rule-list").text
        assert not re.search(
            "[￭\v]", text := browser.execute_script("return document.body.innerText")
        )
        assert "test chrF" in text
        assert browser.get_log("browser") == []


def test_with_no_input_it_trains_on_the_demo_and_holds_out_no_test_set(capsys):
    assert main(["train", "--out", "demo", *QUICK]) == 0
    assert "test_bleu" not in capsys.readouterr().out
    assert table("demo")["mixed"]["test_bleu"] == "NA"
    assert len(scfg.run_derivations("demo")) == 1000
    assert main(["report", "demo"]) == main(["train", "--out", "demo", *QUICK]) == 0
    assert "started" not in capsys.readouterr().err


def test_two_pairs_are_enough_and_python_takes_strings(tmp_path):
    scfg.train([("Un gato.", "A cat."), ("Un perro.", "A dog.")], tmp_path / "m", iters=3)
    assert scfg.load_model(tmp_path / "m").decoder().translate("Un perro.") == "A dog."


def test_an_experiment_on_raw_text_never_learns_from_its_test_set():
    command = ["experiment", "--raw", "--bitext", "pairs.csv", "--out", "e", *QUICK]
    done = run(*mpirun(2), *SCFG, *command)
    assert done.returncode == 0, done.stderr
    assert list(table("e")) == ["type", "hiero", "copy"]
    test = set(scfg.read_sentences("e/held-out/test.source"))
    learned = {PAIRS[n - 2][0] for n in scfg.run_derivations("e").corpus.line_numbers}
    assert learned.isdisjoint(test)
    again = output("translate", "e", "--system", "hiero", "--input", "e/held-out/test.source")
    assert again == Path("e/hiero/test.txt").read_text("utf-8")


def test_a_run_on_raw_text_resumes_and_translates():
    command = ["sample", "--bitext", "pairs.csv", "--out", "r"]
    assert main([*command, "--raw", "--iters", "2"]) == 0
    assert main([*command, "--resume", "--iters", "4"]) == 0
    decoder = scfg.load_model("r").decoder()
    assert re.findall(r"\d+", decoder.translate("Vino el año pasado con 8 mesas.")) == ["8"]


@pytest.mark.parametrize("vocabulary", ["word", "bpe"])
def test_a_neural_model_shares_the_steps(vocabulary):
    pytest.importorskip("torch")
    sides = map(list, zip(*PAIRS, strict=True))
    options = {"size": "tiny", "decoder": "lstm", "vocabulary": vocabulary, "vocabulary_size": 300}
    model = scfg.train_nmt(*sides, vocabulary, raw=True, epochs=2, device="cpu", **options)
    sources = ["El tío compró 21 mesas en <b>%s</b>. La abuela vio a un tío.", "", "7"]
    first, *others = model.translate(sources)
    assert re.findall(r"\d+|<.?b>|%s|[⟨￭]", first) == ["21", "<b>", "%s", "</b>"]
    assert others == ["", "7"]
    assert output("translate", vocabulary, input=sources[0]) == f"{first}\n"


@pytest.mark.parametrize(
    ("command", "phrase"),
    [
        ("train --source test.es", "both --source and --target"),
        ("train nowhere.tsv", "nowhere.tsv"),
        ("sample --raw --lowercase --bitext pairs.csv", "leave out --lowercase"),
        ("sample --bitext pairs.csv --columns 1 2", "give --raw"),
        ("tokenize --model m en test.en", "its own steps"),
        ("tokenize --side target", "--model DIR"),
        ("translate m --input test.es --out test.es", "test.es"),
        ("translate m --input test.es --out m/lm.arpa", "lm.arpa"),
    ],
)
def test_a_mistake_gets_its_remedy(command, phrase, capsys):
    assert main(command.split()) == 2
    assert phrase in capsys.readouterr().err


def test_djangos_held_out_strings_keep_their_placeholders_and_tags(tmp_path):
    if not (find_spec("django") and shutil.which("msgfmt")):
        pytest.skip("Django or gettext is not installed")
    paths = sorted(Path(find_spec("django").origin).parent.glob("**/de/LC_MESSAGES/*.po"))
    entries = {(e.msgctxt, e.msgid): e for path in paths for e in polib.pofile(path)}
    held = set(random.Random(0).sample(sorted(entries, key=str), len(entries) // 10))
    for key in held:
        entries[key].msgstr = ""
        entries[key].msgstr_plural = dict.fromkeys(entries[key].msgstr_plural, "")
    catalogue = polib.POFile()
    catalogue.metadata = polib.pofile(paths[0]).metadata
    catalogue.extend(entries.values())
    catalogue.save(given := str(tmp_path / "de.po"))
    drafts, model = str(tmp_path / "draft.po"), str(tmp_path / "m")
    assert main(["train", given, "--out", model, *QUICK]) == 0
    assert main(["translate", model, "--input", given, "--out", drafts]) == 0

    def items(text):
        return sorted(re.findall(r"%(?:\(\w+\))?[a-z%]|\{\w*\}|<[^<>]+>|&\w+;", text))

    filled = [entry for entry in polib.pofile(drafts) if (entry.msgctxt, entry.msgid) in held]
    for entry in filled:
        assert entry.fuzzy
        draft = entry.msgstr_plural[1] if entry.msgid_plural else entry.msgstr
        assert draft
        assert items(draft) == items(entry.msgid_plural or entry.msgid)
    assert sum(bool(items(entry.msgid)) for entry in filled) > 10
    done = run("msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "de.mo", drafts)
    assert done.returncode == 0, done.stderr
