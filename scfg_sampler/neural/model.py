"""A network with its vocabularies: it translates, scores and parses text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np
import torch

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.neural.batches import Pairs, batch_rows, pad
from scfg_sampler.neural.devices import blaming
from scfg_sampler.neural.network import Network
from scfg_sampler.neural.parsing import Distances, leaf_distances
from scfg_sampler.neural.search import beam_search
from scfg_sampler.neural.settings import BEAM, LENGTH_PENALTY, NeuralSettings
from scfg_sampler.neural.vocabulary import Encoded, Vocabulary
from scfg_sampler.text.columns import Column, sentences_of
from scfg_sampler.text.options import MAX_WORDS
from scfg_sampler.text.raw.items import Output
from scfg_sampler.text.raw.line import translate_lines
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.trees.bracketing import Bracketing
from scfg_sampler.trees.splitting import SPLITS

Text = Sequence[str] | Column
"""A sentence for each line. A column knows its file, for messages."""

_BATCH_TOKENS = 4000


@dataclass(eq=False, repr=False)
class NeuralModel:
    """Its methods tokenise text if its training text was, unless they are told `tokenized`."""

    settings: NeuralSettings
    steps: TextSteps
    source: Vocabulary | None
    """None for a language model."""
    target: Vocabulary
    network: Network

    def __repr__(self) -> str:
        task = "language model" if self.source is None else "translation model"
        n_weights = sum(each.numel() for each in self.network.parameters())
        return f"<{self.settings.decoder} {task} of {n_weights:,} weights>"

    @property
    def n_trees(self) -> int:
        """How many trees it gives for a sentence."""
        return self.network.decoder.n_trees

    def translate(
        self,
        sources: Text,
        beam: int = BEAM,
        length_penalty: float = LENGTH_PENALTY,
        tokenized: bool = False,
    ) -> list[str]:
        """An unknown word in a translation gives way to the source word that it attended to."""
        if self.source is None:
            raise InputError("a language model cannot translate. Train one with a source side.")
        check_range(option("beam"), beam, 1, 100)
        check_range(option("length_penalty"), length_penalty, 0, 5)
        steps = TextSteps() if tokenized else self.steps
        search = partial(self._search, self.source, beam, length_penalty)
        if steps.raw:
            is_list = not isinstance(sources, Column | str)
            lines = sources if is_list else sentences_of(as_column("the sources", sources))
            return translate_lines(cast(Iterable[str], lines), steps.raw, search)
        outputs = search(steps.source.apply_to_column(as_column("the sources", sources)))
        return [steps.target.detokenize(" ".join(each.words)) for each in outputs]

    @torch.inference_mode()
    def _search(
        self, vocabulary: Vocabulary, beam: int, length_penalty: float, text: Column
    ) -> list[Output]:
        tokens, word_sizes = _encode(vocabulary, text)
        word_at = np.repeat(np.arange(len(word_sizes)), word_sizes)
        outputs = [Output([], list)] * len(tokens)
        filled = np.flatnonzero(tokens.lengths())
        for batch in batch_rows([tokens.lengths()[filled]], max(1, _BATCH_TOKENS // beam)):
            rows = filled[batch]
            with blaming(self.network.device):
                source = pad(tokens.take(rows), self.network.device)
                found = beam_search(self.network, source, beam, length_penalty)
            for row, [best] in zip(rows, found, strict=True):
                places = word_at[tokens.offsets[row] :][best.attended]
                stand_ins = [text.tokens[word] for word in text.lines.values[places].tolist()]
                words, firsts = self.target.join(best.tokens, stand_ins)
                outputs[row] = Output(words, (places[firsts] - text.lines.offsets[row]).tolist)
        return outputs

    def perplexity(
        self, targets: Text, sources: Text | None = None, tokenized: bool = False
    ) -> float:
        """For each token of this vocabulary, with the end of each sentence. Blanks are skipped."""
        pairs = self._read(targets, sources, tokenized)[0]
        pairs = pairs.take(np.flatnonzero(pairs.target.lengths()))
        if not len(pairs.target):
            raise InputError("there is no sentence to score. Give one on each line.")
        return perplexity(self.network, pairs)

    @torch.inference_mode()
    def distances(
        self,
        targets: Text,
        sources: Text | None = None,
        pieces: bool = False,
        tokenized: bool = False,
    ) -> list[Distances]:
        """The syntactic distances between each sentence's words, or between their `pieces`.

        With no `sources`, the encoder is given only the end-of-sentence token.
        """
        if not self.n_trees:
            raise InputError(
                f"the lstm decoder has no tree. Train with {option('decoder', 'prpn')} or on-lstm."
            )
        pairs, text, word_sizes = self._read(targets, sources, tokenized)
        values = np.empty((self.n_trees, len(pairs.target.values)), np.float32)
        places = Sequences(np.arange(values.shape[1]), pairs.target.offsets)
        for rows, batch in pairs.batches(_BATCH_TOKENS):
            with blaming(self.network.device):
                source, target = batch.padded(self.network.device)
                distances = torch.stack(self.network.force(source, target).distances)
                # Step 0 reads END, so step t reads a word wherever token t is still real.
                found = distances[:, 1:].transpose(1, 2)[:, target.is_real[1:].t()]
            values[:, places.take(rows).values] = found.cpu().numpy()
        cut = self.target.pieces if pieces else lambda word: [word]
        return leaf_distances(text, word_sizes, values, cut)

    def parse(
        self,
        targets: Text,
        sources: Text | None = None,
        layer: int | None = None,
        split: str = SPLITS[0],
        pieces: bool = False,
        tokenized: bool = False,
    ) -> list[Bracketing]:
        """A binary tree for each sentence: the `tree` of each of its `distances`."""
        found = self.distances(targets, sources, pieces, tokenized)
        return [each.tree(layer, split) for each in found]

    def _read(
        self, targets: Text, sources: Text | None, tokenized: bool
    ) -> tuple[Pairs, Column, Integers]:
        """Also gives the targets' words, and how many tokens each has."""
        if sources is not None and self.source is None:
            raise InputError(
                "a language model has no source side. Leave out "
                f"{option('sources', as_flag='--source')}."
            )
        steps = TextSteps() if tokenized else self.steps
        # Trees keep the words' case, and the vocabulary does without it.
        cased = replace(steps, lowercase=False).target
        target = cased.apply_to_column(as_column("the targets", targets))
        source = as_column("the sources", [""] * len(target.lines) if sources is None else sources)
        text = ParallelText(steps.source.apply_to_column(source), target).matched()
        tokens = None if self.source is None else _encode(self.source, text.source).tokens
        encoded = _encode(self.target, text.target)
        return Pairs(tokens, encoded.tokens), text.target, encoded.word_sizes


@torch.inference_mode()
def perplexity(network: Network, pairs: Pairs) -> float:
    batches = (batch.padded(network.device) for _, batch in pairs.batches(_BATCH_TOKENS))
    with blaming(network.device):
        total = torch.stack([network.loss(*batch) for batch in batches]).double().sum()
    return float((total / pairs.n_predictions).exp())


def as_column(name: str, text: Text) -> Column:
    return text if isinstance(text, Column) else Column.from_sentences(name, text)


def _encode(vocabulary: Vocabulary, text: Column) -> Encoded:
    encoded = vocabulary.encode(text)
    lengths = encoded.tokens.lengths()
    if (is_long := lengths > MAX_WORDS).any():
        line = int(is_long.argmax())
        raise text.error(
            line,
            f"the sentence has {lengths[line]:,} tokens, and the limit is {MAX_WORDS:,}. Split it.",
        )
    return encoded
