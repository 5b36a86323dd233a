"""Stored translations, and which of a user's wishes goes first."""

import pytest

from scfg_sampler import load_model, read_sentences, update

SOURCE = "La abuela no vendió la lámpara azul."


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("Tengo 3 libros y %s.", "I own %s and 3 books."),
        ("  Tengo 1.200 libros  y {name}.\n", "I own {name} and 1.200 books."),
        ("Tengo 7 gatos.", "I own seven cats."),
        ("Buenas noches.", "Good night."),
    ],
)
def test_a_known_source_gets_its_most_usual_translation(trained, source, wanted):
    found = load_model(trained.folder).translator().explain(source)
    assert (found.text, found.origin) == (wanted, "stored")


def test_a_number_that_the_stored_target_lacks_is_not_lost(trained):
    found = load_model(trained.folder).translator().explain("Tengo 8 gatos.")
    assert found.origin == "rules"
    assert "8" in found.text


def test_the_scored_translations_are_the_translators(trained, unseen, pairs):
    sources = [source for source, _ in [*unseen[60:], pairs[0]]]
    texts = list(load_model(trained.folder).translator().translate_all(sources))
    assert texts == read_sentences(trained.folder / "mixed/test.txt")
    assert trained.n_found == {"dev": 0, "test": 1}


def test_corrections_go_before_the_glossary_then_edits_then_stored_pairs(folder):
    def translated():
        return load_model(folder).translator().translate(SOURCE)

    assert translated() == "The grandmother did not sell the blue lamp."
    (folder / "edits.txt").write_text("prefer lámpara → torch\n", "utf-8")
    assert "torch" in translated()
    (folder / "glossary.tsv").write_text("lámpara\tlantern\n", "utf-8")
    assert "lantern" in translated()
    assert "torch" not in translated()
    for correction in ("Granny kept the blue light.", "Gran kept the blue light."):
        update(folder, [(SOURCE, correction)])
        assert translated() == correction


def test_a_correction_keeps_its_white_space(folder):
    pairs = [("Uno.\nDos.", "One.\n\tTwo."), ("¿Vienes?", "Tu viens\u00a0?"), ("Ya voy", "I\ngo")]
    update(folder, pairs)
    translator = load_model(folder).translator()
    assert [translator.translate(f) for f, _ in pairs] == [pairs[0][1], pairs[1][1], "I go"]
    assert translator.explain("Uno. Dos.").origin == "rules"
