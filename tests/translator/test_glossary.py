import random

import pytest

from scfg_sampler import InputError, TextSteps, demo_corpus, load_model, sample
from scfg_sampler.cli.main import main
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.terms import Terms
from scfg_sampler.translator.glossary import read_glossary

TERMS = {
    "abuela": "nan",
    "abuela rica": "dowager",
    "pelo": "mane of hair",
    "windows 10": "Win-X 10",
    "ÁRBOL": "iTree",
}


@pytest.mark.parametrize(
    ("source", "wanted", "unwanted"),
    [
        ("La abuela vio a la escritora.", "The nan saw the writer.", "grandmother"),
        ("La abuela rica vio a la abuela.", "The dowager saw the nan.", "rich"),
        ("LA ABUELA VIO A LA ESCRITORA.", "THE NAN SAW", "GRAND"),
        ("Un conductor le tomó el pelo a la abuela.", "mane of hair", "pelo"),
        ("La abuela vendió Windows 10.", "Win-X 10", "10 10"),
        ("La abuela vendió un árbol.", "iTree", "rbol"),
    ],
)
def test_terms_are_obeyed(trained, source, wanted, unwanted):
    text = load_model(trained.folder).translator(TERMS.items()).translate(source)
    assert wanted in text
    assert unwanted not in text


def test_every_use_of_random_terms_is_obeyed(trained, unseen):
    rng = random.Random(0)
    words = sorted({w for source, _ in unseen for w in source.lower().split() if w.isalpha()})
    terms = {word: f"q{word}q" for word in rng.sample(words, 60)}
    translator = load_model(trained.folder).translator(terms.items())
    for source, _ in unseen:
        wanted = [terms[w] for word in source.lower().split() if (w := word.strip("¿?.,")) in terms]
        found = [word.strip("?.,") for word in translator.translate(source).lower().split()]
        assert sorted(word for word in found if word in terms.values()) == sorted(wanted)


def test_a_term_that_the_rules_obey_changes_nothing(trained, unseen):
    model, sources = load_model(trained.folder), [source for source, _ in unseen]
    plain = list(model.translator().translate_all(sources))
    assert any("grandmother" in text for text in plain)
    assert list(model.translator([("abuela", "grandmother")]).translate_all(sources)) == plain


def test_a_swapped_glossary_is_refused(trained):
    with pytest.raises(InputError, match="swapped"):
        load_model(trained.folder).translator([("grandmother", "abuela"), ("lamp", "lámpara")])


def test_a_term_may_end_inside_a_piece():
    steps = TextSteps(raw=RawSteps.fit(["東京都庁へ行きます。"] * 30, ["I go there."] * 30)[0])
    terms = Terms([("京都", "Kyoto")], steps)
    assert terms.broken("東京都庁へ", "Tokyo") == {0}
    assert terms.collapsed(["東京都庁", "へ"], {0}) == ["東", "term␣0", "庁", "へ"]


def test_a_tokenised_model_obeys_too(tmp_path):
    sample(demo_corpus(100), out=tmp_path, iters=2)
    translator = load_model(tmp_path).translator([("Abuela", "dear old nan")])
    assert "dear old nan" in translator.translate("la abuela vio a la escritora .")


def test_the_commands_glossary_goes_before_the_models(folder, tmp_path, capfd):
    (folder / "glossary.tsv").write_text("abuela\tnan\nescritora\tscribe\n", "utf-8")
    (own := tmp_path / "own.csv").write_bytes(b"\xef\xbb\xbfsource,target\r\nabuela,gran\r\n")
    (lines := tmp_path / "lines").write_text("La abuela vio a la escritora.\n", "utf-8")
    assert main(["translate", str(folder), f"--glossary={own}", f"--input={lines}"]) == 0
    assert capfd.readouterr().out == "The gran saw the scribe.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("uno\tone\ndos\ttwo\nuno\ta\n", "line 3.*line 1"),
        ("es\tis\nuno\tone\n", "line 1.*codes"),
        ("uno\tone\ndos\t\ntres\tthree\n", "line 2"),
    ],
)
def test_a_doubtful_entry_is_refused(tmp_path, text, message):
    (path := tmp_path / "terms.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_glossary(path)
