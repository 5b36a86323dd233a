"""What each of the steps for little data gains: the dev scores of a model without it.

It takes the models that `scripts.reproduce.raw_text` left in --runs. Each variant is tuned on every
sixth dev line, and scored on every other one.
"""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import scfg_sampler as scfg
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.pipeline.experiment.grammars import finished
from scfg_sampler.pipeline.run.stored import stored_grammar
from scfg_sampler.text.raw.guessing import Guesser
from scfg_sampler.translation.tuning.candidates import score_list
from scripts.corpora import add_data_argument
from scripts.reproduce.raw_text import GROUPS
from scripts.tables import print_table

FEATURES = {
    "dropped, inserted and model 1": ("DroppedF", "InsertedE", "Model1EgivenF", "Model1FgivenE"),
    "stems, letters and copies": ("StemEgivenF", "Letters", "NotCopied"),
}


def variants(folder: Path) -> Iterator[tuple[str, scfg.Grammar, AbstractContextManager]]:
    grammar, [run] = scfg.run_grammar(folder), ExperimentFolder(folder).runs().values()
    yield "nothing", grammar, nullcontext()
    yield (
        "the other alignments",
        finished(stored_grammar(run), run.read_corpus(), []),
        nullcontext(),
    )
    for name, names in FEATURES.items():
        is_kept = ~np.isin(grammar.feature_names, names)[:, None]
        yield name, replace(grammar, features=grammar.features * is_kept), nullcontext()
    yield "guessing", grammar, patch.object(Guesser, "guess", lambda _, word: word)
    by_words = patch("scfg_sampler.translation.tuning.tuner.score_list", words_alone)
    yield "tuning on characters", grammar, by_words


def words_alone(best, references, is_raw):
    return score_list(best, references)


def trial(task: str, arguments: argparse.Namespace) -> dict[str, list[float]]:
    folder, rows = arguments.runs / f"{task}-seed{arguments.seed}", {}
    files = (arguments.data / "raw" / task / f"dev.{side}" for side in task.split("-"))
    (sources, references), model = map(scfg.read_sentences, files), scfg.load_model(folder)
    for name, grammar, change in variants(folder):
        decoder = scfg.Decoder(grammar, model.lm, steps=model.steps, effort=0.3)
        with change:
            scfg.tune(decoder, sources[1::6], [references[1::6]], passes=4)
            texts = list(decoder.translate_all(sources[::2]))
        scores = scfg.score(texts, [references[::2]], metrics=["bleu", "chrf"])
        rows[name] = [each.value for each in scores.values()]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    add_data_argument(parser)
    arguments = parser.parse_args()
    groups = [[trial(task, arguments) for task in tasks] for tasks in GROUPS.values()]
    rows = (
        [name, *("{:.2f} / {:.2f}".format(*np.mean([t[name] for t in g], axis=0)) for g in groups)]
        for name in groups[0][0]
    )
    print_table("Dev BLEU / chrF", ["left out", *GROUPS], rows)


if __name__ == "__main__":
    main()
