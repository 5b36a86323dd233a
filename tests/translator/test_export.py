import shutil

import numpy as np
import pytest

from scfg_sampler import InputError, export_model, load_model, update
from scfg_sampler.cli.main import main
from scfg_sampler.translator.export import read_export


def test_it_translates_as_its_folder_does(folder, tmp_path, unseen, pairs, capfd):
    update(folder, [("¿Qué hora es?", "What time is it?")])
    (folder / "glossary.tsv").write_text("abuela\tnan\n", "utf-8")
    (folder / "edits.txt").write_text("# a private note\nprefer rica → loaded\n", "utf-8")
    sources = ["¿Qué hora es?", "La abuela rica vio.", *(source for source, _ in unseen)]
    wanted = list(load_model(folder).translator().explain_all(sources))
    file = tmp_path / "es-en.scfg"
    assert main(["export", str(folder), f"--out={file}"]) == 0
    assert "still quote the corpus" in capfd.readouterr().err
    shutil.rmtree(folder)
    translator = load_model(file).translator()
    found = list(translator.explain_all(sources))
    assert [(e.text, e.confidence) for e in found] == [(e.text, e.confidence) for e in wanted]
    assert {"loaded", "nan"} <= set(found[1].text.split())
    assert translator.explain(pairs[0][0]).origin == "rules"
    system = read_export(file)[0]
    assert system.memory.text.tobytes() == "¿Qué hora es?".encode() + b"\xffWhat time is it?"
    assert "private" not in system.edits[0]


def test_it_keeps_the_pairs_if_asked(trained, tmp_path, pairs):
    file = export_model(trained.folder, tmp_path / "model", with_pairs=True)
    assert load_model(file).translator().explain(pairs[0][0]).origin == "stored"


def test_a_damaged_or_later_file_is_refused(trained, tmp_path):
    file = export_model(trained.folder, tmp_path / "model.npz")
    whole, arrays = file.read_bytes(), dict(np.load(file))
    file.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="damaged"):
        load_model(file)
    np.savez(file, **arrays | {"format_version": 2})
    with pytest.raises(InputError, match="format version 2"):
        load_model(file)


def test_it_replaces_no_file_of_the_model(folder):
    (folder / "edits.txt").write_text("")
    for name in ("lm.arpa", "edits.txt"):
        with pytest.raises(InputError, match="is an input"):
            export_model(folder, folder / name)
