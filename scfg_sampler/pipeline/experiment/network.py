"""The stage that trains the network which rescores an experiment's translations."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from scfg_sampler.base.signals import Stopped
from scfg_sampler.base.threads import n_threads
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.folders.experiment import NETWORK, NETWORK_MODEL
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.pipeline.experiment.ledger import Ledger
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.pipeline.nmt import train_nmt
from scfg_sampler.storage.digests import digest
from scfg_sampler.text.columns import sentences_of
from scfg_sampler.text.held_out import EvaluationSet

if TYPE_CHECKING:
    from scfg_sampler.neural.training import Epoch, Progress

_WORDS_READ = {"lstm": 5_400_000, "prpn": 3_000_000, "on-lstm": 4_000_000}
"""By decoder: the corpus's words times the epochs, which take lstm 12 CPU minutes."""
_MOST_EPOCHS = 12
_LITTLE_DATA = 400_000


def network_files(settings: ExperimentSettings) -> list[str]:
    return [f"{NETWORK}/{name}" for name in NeuralFolder.names()] if settings.rescore else []


def train_network(
    ledger: Ledger,
    corpus: Corpus,
    dev: EvaluationSet,
    experiment: ExperimentSettings,
    threads: int | None,
    notice: Callable[[str], None],
) -> str:
    """Gives the digest of the model's file."""
    settings = _settings(corpus, experiment)

    def on_step(progress: Progress, n_batches: int) -> None:
        done = len(progress.epochs) + progress.batches_done / n_batches
        ledger.progress.advance(done / settings.epochs)

    def on_epoch(epoch: Epoch) -> None:
        notice(f"  epoch {epoch.epoch}: dev perplexity {epoch.dev_perplexity:.2f}")

    def make() -> None:
        from scfg_sampler.neural.rescorer import in_both_directions

        source, target = corpus.columns()
        held = dev.sources, dev.references[0]
        if (steps := corpus.steps).raw:
            target = target.respelt(steps.raw.as_written_by_rules)
            held = steps.source.apply_all(held[0]), steps.target.apply_all(held[1])
        train = in_both_directions(list(sentences_of(source)), list(sentences_of(target)))
        try:
            train_nmt(
                *train,
                ledger.path(NETWORK_MODEL).parent,
                dev=in_both_directions(*held),
                threads=n_threads(threads),
                overwrite=True,
                on_step=on_step,
                on_epoch=on_epoch,
                settings=settings,
            )
        except Stopped as stop:
            message = "stopped while training the network. The same command starts it again."
            raise Stopped(message, stop.signal_number) from None

    inputs = {"corpus": corpus.digest(), "dev": digest(json.dumps(dev))}
    inputs |= {"rescore": digest(json.dumps(asdict(settings)))}
    return ledger.run(NETWORK, inputs, network_files(experiment), make).outputs[NETWORK_MODEL]


def _settings(corpus: Corpus, experiment: ExperimentSettings) -> NeuralSettings:
    decoder, is_small = str(experiment.rescore), corpus.n_words < _LITTLE_DATA
    return NeuralSettings(
        decoder=decoder,
        embedding=96,
        hidden=192,
        layers=2 if decoder == "on-lstm" else 1,
        min_count=4,  # each word stands twice, once in each direction
        dropout=0.3 if is_small else 0.15,
        learning_rate=0.0015,
        batch_tokens=700,
        max_length=200,
        epochs=int(np.clip(round(_WORDS_READ[decoder] / corpus.n_words), 1, _MOST_EPOCHS)),
        patience=2,
        seed=experiment.sampling.seed % 2**32,
    )
