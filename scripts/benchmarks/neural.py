"""Training speed of the latent-tree language models at their original sizes, beside their authors'.

The peers are checkouts of yikangshen/PRPN and yikangshen/Ordered-Neurons that run on this PyTorch.
Each is timed on its own kind of batch, and on ours. A step is forward, backward, clipping and the
update. Steps take turns, so that a busy machine slows all alike.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from scfg_sampler.base.files import read_text
from scfg_sampler.neural.batches import Pairs, batch_rows, pad
from scfg_sampler.neural.settings import NeuralSettings, preset
from scfg_sampler.neural.storage import new_model
from scfg_sampler.neural.training import Trainer
from scfg_sampler.neural.vocabulary import END, learn_vocabulary
from scfg_sampler.text.columns import Column
from scfg_sampler.text.steps import TextSteps
from scripts.corpora import add_data_argument, training_files
from scripts.tables import print_table

CPU = torch.device("cpu")
IGNORED = -100
Batch = tuple[torch.Tensor, torch.Tensor]
"""Inputs and targets, [T, B]."""


def sentence_batches(pairs: Pairs, batches: list[np.ndarray]) -> Iterator[Batch]:
    for rows in batches:
        tokens, is_real = pad(pairs.target.take(rows), CPU)
        inputs = torch.cat([torch.full_like(tokens[:1], END), tokens[:-1]])
        yield inputs, tokens.masked_fill(~is_real, IGNORED)


def stream_batches(pairs: Pairs, n_streams: int = 20, n_steps: int = 70) -> Iterator[Batch]:
    text = torch.tensor(np.insert(pairs.target.values, pairs.target.offsets[1:], END)).long()
    streams = text[: len(text) // n_streams * n_streams].view(n_streams, -1).t().contiguous()
    return zip(streams[:-1].split(n_steps), streams[1:].split(n_steps), strict=True)


def peer_prpn(settings: NeuralSettings, n_words: int) -> tuple[torch.nn.Module, Callable]:
    from model_PRPN import PRPN

    sizes = settings.embedding, settings.hidden, settings.layers, settings.slots, settings.look_back
    dropouts = {"dropout": settings.dropout, "idropout": settings.dropout, "rdropout": 0}
    model = PRPN(n_words, *sizes, **dropouts, tie_weights=True, hard=True, res=0)
    return model, lambda output: output.flatten(0, 1)


def peer_on_lstm(settings: NeuralSettings, n_words: int) -> tuple[torch.nn.Module, Callable]:
    from model import RNNModel

    sizes = settings.embedding, settings.hidden, settings.chunk, settings.layers
    dropouts = [settings.dropout] * 3 + [0, settings.weight_dropout]
    model = RNNModel("LSTM", n_words, *sizes, *dropouts, tie_weights=True)
    return model, model.decoder


def peer_steps(settings: NeuralSettings, n_words: int, batches: Iterator[Batch]) -> Iterator[int]:
    """Gives the tokens of each step."""
    model, scores_of = {"prpn": peer_prpn, "on-lstm": peer_on_lstm}[settings.decoder](
        settings, n_words
    )
    kind = torch.optim.Adam if settings.optimizer == "adam" else torch.optim.SGD
    optimizer = kind(model.parameters(), lr=settings.learning_rate)
    for inputs, targets in batches:
        optimizer.zero_grad()
        output, _ = model(inputs, model.init_hidden(inputs.shape[1]))
        cross_entropy(scores_of(output), targets.flatten(), ignore_index=IGNORED).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        yield int((targets != IGNORED).sum())


def compare(decoder: str, text: Column, n_steps: int) -> list[str]:
    settings = preset("original", False, decoder=decoder)
    vocabulary = learn_vocabulary(text, settings)
    pairs = Pairs(None, vocabulary.encode(text).tokens)
    trainer = Trainer(new_model(settings, TextSteps(), None, vocabulary))
    ours = batch_rows(pairs.lengths(), settings.batch_tokens, np.random.default_rng(0))
    in_order = np.array_split(np.arange(len(pairs.target)), len(pairs.target) // 64)
    own = sentence_batches(pairs, in_order) if decoder == "prpn" else stream_batches(pairs)

    def our_steps() -> Iterator[int]:
        for batch in map(pairs.take, ours):
            trainer.step(batch)
            yield batch.n_predictions

    runners = [
        our_steps(),
        peer_steps(settings, len(vocabulary), own),
        peer_steps(settings, len(vocabulary), sentence_batches(pairs, ours)),
    ]
    for runner in runners:
        next(runner)  # the first step makes the model and the optimiser's state
    totals = np.zeros((len(runners), 2))
    for _ in range(n_steps):
        for total, runner in zip(totals, runners, strict=True):
            start = time.process_time()
            total += next(runner), time.process_time() - start
    speed, *others = totals[:, 0] / totals[:, 1]
    return [decoder, f"{speed:,.0f}", *(f"{each:,.0f} ({speed / each:.2f}×)" for each in others)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prpn", type=Path, help="the authors' checkout")
    parser.add_argument("--on-lstm", type=Path, help="the authors' checkout")
    parser.add_argument("--corpus", default="comtrans-de-en")
    parser.add_argument("--steps", type=int, default=10)
    add_data_argument(parser)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    text = Column.of(read_text(training_files(arguments.data, arguments.corpus)[1]))
    rows = []
    for decoder, checkout in {"prpn": arguments.prpn, "on-lstm": arguments.on_lstm}.items():
        if checkout:
            sys.path.insert(0, str(checkout))
            rows.append(compare(decoder, text, arguments.steps))
    header = ["model", "ours", "authors', their batches", "authors', our batches"]
    print_table("Tokens in a CPU second, on one thread", header, rows)


if __name__ == "__main__":
    main()
