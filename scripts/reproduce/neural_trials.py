"""Trains and scores one neural model, or one sampling run's brackets, and keeps the result."""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from itertools import product
from pathlib import Path

import scfg_sampler as scfg
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.trees.consensus import TREES, trees_for
from scfg_sampler.trees.splitting import SPLITS
from scripts.corpora import evaluation_files, training_files
from scripts.reproduce.treebank_source import machine_translation

TRANSLATION = "translation"
TASKS = (TRANSLATION, "lm")
# What the encoder is given of a treebank's sentence.
MACHINE_TRANSLATION, END_ALONE, NO_ENCODER = "machine translation", "end token", "none"
SAMPLER = "sampler"


class Bench:
    """One corpus and treebank, and the models of them that `arguments.runs` keeps."""

    def __init__(self, arguments: argparse.Namespace, options: dict[str, object]) -> None:
        """The `options` are those of `train_nmt`."""
        self.arguments, self.options = arguments, options
        self.name = arguments.corpus
        self.languages = self.name.split("-")[1:]
        files = training_files(arguments.data, self.name)[:2]
        self.train = [scfg.read_sentences(path) for path in files]
        self.dev, self.test = (
            [
                scfg.read_sentences(path)
                for path in evaluation_files(arguments.data, self.name, part)
            ]
            for part in ("dev", "test")
        )
        self.gold = scfg.read_trees(*arguments.treebank)
        self.sentences = [" ".join(tree.words) for tree in self.gold]
        self.treebank_name = "+".join(path.name.split(".")[0] for path in arguments.treebank)

    @cached_property
    def treebank_source(self) -> list[str] | None:
        if self.languages[0] != "de" or self.arguments.no_source:
            return None
        cache = self.arguments.runs / f"{self.treebank_name}.de"
        return machine_translation([tree.words for tree in self.gold], cache)

    def trial(self, decoder: str, task: str, seed: int) -> dict:
        """Its perplexity, test translations and tree scores. Training goes on where it stopped."""
        options = self.options | {"decoder": decoder, "seed": seed}
        kind = "-".join(str(value) for name, value in self.options.items() if name != "epochs")
        folder = self.arguments.runs / f"{self.name}-{kind}-{decoder}-{task}-seed{seed}"

        def run() -> dict:
            print(f"training {folder}", file=sys.stderr)
            source = self.train[0] if task == TRANSLATION else None
            model = scfg.train_nmt(
                source, self.train[1], folder, dev=self.dev, resume=True, **options
            )
            return self._results(model)

        scored_on = self.treebank_name + ("-no-source" if self.arguments.no_source else "")
        return _kept(folder / f"results-{options['epochs']}-{scored_on}.json", run)

    def sampler(self, seed: int) -> dict:
        """The treebank and its translation join the corpus, and all is aligned anew."""
        folder = self.arguments.runs / f"{self.name}-{SAMPLER}-{self.treebank_name}-seed{seed}"

        def run() -> dict:
            print(f"sampling {folder}", file=sys.stderr)
            scfg.sample(
                self._joined_corpus,
                out=folder,
                resume=True,
                seed=seed,
                schedule="type",
                rules="plain",
            )
            systems = {
                f"{MACHINE_TRANSLATION}|-|{tree}": trees_for(
                    self.gold, scfg.run_trees(folder, tree=tree)
                )[0]
                for tree in TREES
            }
            return {"trees": self._scores(systems)}

        return _kept(folder / "results.json", run)

    @cached_property
    def _joined_corpus(self) -> scfg.Corpus:
        sides = (self.train[0] + self.treebank_source, self.train[1] + self.sentences)
        return scfg.align(scfg.unaligned_from_pairs(zip(*sides, strict=True), lowercase=True))

    def _results(self, model) -> dict:
        translates = model.source is not None
        sources = {END_ALONE if translates else NO_ENCODER: None}
        if translates and model.n_trees and self.treebank_source:
            sources = {MACHINE_TRANSLATION: self.treebank_source} | sources
        systems = {}
        for name, source in sources.items() if model.n_trees else ():
            distances = model.distances(self.sentences, source, pieces=True)
            for layer, split in product(range(1, model.n_trees + 1), SPLITS):
                systems[f"{name}|{layer}|{split}"] = [d.tree(layer, split) for d in distances]
        return {
            "weights": sum(each.numel() for each in model.network.parameters()),
            "perplexity": model.perplexity(self.test[1], self.test[0] if translates else None),
            "translations": model.translate(self.test[0]) if translates else None,
            "trees": self._scores(systems) if systems else {},
        }

    def _scores(self, systems: dict[str, list[scfg.Bracketing]]) -> dict[str, dict]:
        """With the baselines, over the same words or pieces."""
        return {name: asdict(each) for name, each in scfg.score_trees(self.gold, systems).items()}


def _kept(path: Path, make: Callable[[], dict]) -> dict:
    if not path.exists():
        write_lines(path, [json.dumps(make())])
    return json.loads(path.read_bytes())
