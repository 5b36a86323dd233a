import re
from string import ascii_lowercase

import pytest

from scfg_sampler import InputError, load_model, train, update
from scfg_sampler.cli.main import main

SOURCE = "La abuela vio a una escritora alta."


def translator(folder, *lines, notes=None):
    (folder / "edits.txt").write_text("\r\n".join(lines), "utf-8-sig")
    return load_model(folder).translator(on_notice=(notes if notes is not None else []).append)


@pytest.mark.parametrize("is_unspaced", [False, True])
def test_every_rule_that_show_prints_can_be_banned(folder, pairs, is_unspaced, capfd):
    if is_unspaced:
        han = {ord(letter): 0x4E00 + ord(letter) for letter in ascii_lowercase} | {32: None}
        pairs = [(source.lower().translate(han), target) for source, target in pairs[:60]]
        folder = train(pairs, folder.parent / "han", iters=2, threads=1).folder
    assert main(["show", str(folder), "--top=100000", "--features"]) == 0
    lines, notes = capfd.readouterr().out.splitlines(), []
    assert len(lines) > 100
    left = translator(folder, *(f"ban {line}" for line in lines), notes=notes).decoder.grammar
    assert (len(left), notes) == (0, [])


def test_a_banned_rule_is_not_used(folder):
    rules = [used.rule for used in translator(folder).explain(SOURCE).rules if used.lines]
    after = translator(folder, "# why", "", f"BAN {rules[-1]}").explain(SOURCE)
    assert rules[-1] not in [used.rule for used in after.rules]


def test_given_rules_are_used_and_hold_across_updates(folder):
    lines = "add tejón -> honey badger", "prefer X1 vio a X2. → X2 was seen by X1."
    wanted = translator(folder, *lines).translate("El tejón vio a la escritora.")
    assert re.match("The writer was seen by .*honey badger", wanted)
    update(folder, [("La abuela vio a un zorro.", "The grandmother saw a fox.")])
    found = load_model(folder).translator().explain("El tejón vio a la escritora.")
    assert found.text == wanted
    assert [used.kind for used in found.rules].count("edit") == 2


def test_a_ban_that_finds_nothing_says_so(folder):
    translator(folder, "", "ban abuela → kettle", notes=(notes := []))
    assert "edits.txt, line 2: the grammar has no such rule" in notes[0]


@pytest.mark.parametrize(
    "line", ["abuela → nan", "add abuela nan", "add la X1 → the X2", "prefer X1 → X1", "add la →"]
)
def test_a_faulty_line_is_named(folder, line):
    with pytest.raises(InputError, match=r"edits.txt, line 2: "):
        translator(folder, "add uno → one", line)
