"""Builds, tunes and tests one system at a time, with the defaults of `scfg experiment`.

Unlike that command, it extracts a corpus's Hiero grammar once for all seeds and sizes.
"""

import argparse
import json
import sys
import time
from dataclasses import asdict, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from corpora import finished_run, training_files

from scfg_sampler import Decoder, Grammar, estimate_lm, extract_hiero, read_corpus, run_grammar
from scfg_sampler.grammar.features import FEATURE_NAMES
from scfg_sampler.grammar.rescoring import with_recount, with_shapes, with_target_occurrences
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.grammar.significance import by_significance, significances
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.storage.outputs import replacing
from scfg_sampler.text.references import read_parallel
from scfg_sampler.translation.tuning import tune

DEFAULTS = ExperimentSettings()
# A schedule, the number of ranks, and whether the chain leaves its start.
SAMPLED = {
    "type": ("type", 1, True),
    "token": ("token", 1, True),
    "parallel-type": ("type", 2, True),
    "block": ("block", 1, True),
    "minimal": ("type", 1, False),
}
PRUNED = ("count-pruned", "significance-pruned")
RESCORED = "rescored"
"""Count-pruned Hiero with the small grammar's features. It tells their gain from the sampler's."""


class Trial(NamedTuple):
    rules: int
    dev_bleu: float
    """Of the best pass of tuning, so at its pop limit."""
    weights: dict[str, float]
    translations: list[str]
    """Of the test set."""


class Bench:
    """One corpus, and the trials on it that `arguments.runs` keeps."""

    def __init__(self, arguments: argparse.Namespace, name: str) -> None:
        self.arguments, self.name = arguments, name
        self.corpus = read_corpus(*training_files(arguments.data, name))
        self.dev, self.test = (
            read_parallel(
                [arguments.data / name / f"{part}.{side}" for side in name.split("-")[1:]]
            )
            for part in ("dev", "test")
        )
        self.lm = estimate_lm(self.corpus, order=DEFAULTS.order)

    def trial(self, system: str, seed: int, size: int | None = None) -> Trial:
        """Without a `size`, a pruned Hiero grammar has that of the default `type` grammar."""
        path = self.arguments.runs / f"{self.name}-{system}-{size or 'default'}-seed{seed}.json"
        if not path.exists():
            start = time.process_time()
            trial = self._tune_and_test(self._grammar(system, seed, size), seed)
            with replacing(path) as stream:
                stream.write(json.dumps(trial._asdict()).encode())
            figures = f"{trial.rules:,} rules, dev BLEU {trial.dev_bleu:.2f}"
            print(f"{path.stem}: {figures}, {time.process_time() - start:.0f} s", file=sys.stderr)
        return Trial(**json.loads(path.read_bytes()))

    def _grammar(self, system: str, seed: int, size: int | None) -> Grammar:
        if system in SAMPLED:
            schedule, n_ranks, moves = SAMPLED[system]
            iters = self.arguments.iters if moves else 0
            folder = finished_run(self.arguments, self.name, schedule, n_ranks, iters, seed)
            return run_grammar(folder, max_rules=size)
        if system == "hiero":
            return self._hiero
        size = size or self.trial("type", seed).rules
        if system == "count-pruned":
            return limit_rules(self._hiero, size)
        if system == RESCORED:
            return self._rescored(limit_rules(self._hiero, size))
        return limit_rules(self._ranked_by_significance, size)

    def _rescored(self, grammar: Grammar) -> Grammar:
        common = grammar.features[: len(FEATURE_NAMES)]
        grammar = replace(grammar, feature_names=FEATURE_NAMES, features=common)
        return with_shapes(with_target_occurrences(with_recount(grammar, self.corpus), self.corpus))

    @cached_property
    def _hiero(self) -> Grammar:
        return extract_hiero(self.corpus, **asdict(DEFAULTS.hiero))

    @cached_property
    def _ranked_by_significance(self) -> Grammar:
        """With ranks for counts, so that its cut keeps a rule for each word, as the others do."""
        scores = significances(self._hiero, self.corpus, DEFAULTS.hiero.max_span)
        ranks = np.empty(len(scores))
        ranks[by_significance(self._hiero, scores, np.arange(len(scores)))] = -np.arange(
            len(scores)
        )
        return replace(self._hiero, counts=ranks + len(ranks))

    def _tune_and_test(self, grammar: Grammar, seed: int) -> Trial:
        (dev, *references), (test, _), threads = self.dev, self.test, self.arguments.threads
        search = replace(DEFAULTS.search, pop_limit=DEFAULTS.tune_pop_limit)
        decoder = Decoder(filter_rules(grammar, dev), self.lm, options=search)
        tuning = tune(decoder, dev, references, seed=seed, threads=threads)
        decoder = Decoder(filter_rules(grammar, test), self.lm, tuning.weights, DEFAULTS.search)
        translations = [best.texts[0] for best in decoder.decode_all(test, threads=threads)]
        return Trial(len(grammar), tuning.bleu, tuning.weights, translations)
