"""Trains a model on text as people write it, translates such text, and corrects the model."""

import csv
import tempfile
from pathlib import Path

import scfg_sampler as scfg
from scfg_sampler.corpus.demo import as_raw_text

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    # A table as a spreadsheet saves it: a header, capitals and full stops, and no links.
    with (folder / "pairs.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("es", "en"), *as_raw_text(scfg.demo_corpus())])

    experiment = scfg.train(scfg.read_raw(folder / "pairs.csv"), folder / "model")
    print(f"chrF on the dev set: {experiment.results[0].dev_chrf:.1f}")

    translator = scfg.load_model(folder / "model").translator()
    sentence = "La abuela joven vio a %(name)s. ¿Dónde dejó la pintora una <b>llave</b>?"
    print(f"\n{sentence}\n{translator.translate(sentence)}")

    scfg.update(folder / "model", [("La abuela vio a un zorro.", "The grandmother saw a fox.")])
    print(
        f"\n{scfg.load_model(folder / 'model').translator().explain('El zorro vio a la pintora.')}"
    )
