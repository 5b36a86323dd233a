"""A network that translates in both directions, as a judge of a grammar's translations."""

from collections.abc import Sequence
from math import log

import numpy as np
import torch
from torch import Tensor

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.neural.batches import Padded, pad
from scfg_sampler.neural.decoders.decoder import State
from scfg_sampler.neural.encoder import Memory
from scfg_sampler.neural.model import NeuralModel
from scfg_sampler.neural.network import Network
from scfg_sampler.neural.search import beam_search
from scfg_sampler.neural.vocabulary import END, UNKNOWN
from scfg_sampler.translation.decoder.rescoring import Judgement

DIRECTIONS = ("⟨→⟩", "⟨←⟩")
"""The source's first word tells the network at which end of the target to begin."""
_BEAM, _N_OWN, _LENGTH_PENALTY = 2, 2, 1.5
_LONGEST_OWN = 60
"""The network's own translation of a longer sentence is slow to find, and loses."""


def in_both_directions(
    sources: Sequence[str], targets: Sequence[str]
) -> tuple[list[str], list[str]]:
    marked = [f"{direction} {source}" for direction in DIRECTIONS for source in sources]
    return marked, [*targets, *(" ".join(target.split(" ")[::-1]) for target in targets)]


class NetworkRescorer:
    """For a model of whole words that was trained on text `in_both_directions`."""

    def __init__(self, model: NeuralModel) -> None:
        assert model.source is not None
        self._network, self._source, self._target = model.network, model.source, model.target

    @torch.inference_mode()
    def judge(
        self, source: Sequence[str], words: Sequence[str], texts: Sequences, proposes: bool
    ) -> Judgement:
        rows = [self._source.split([each, *source]).values.tolist() for each in DIRECTIONS]
        padded = pad(Sequences.from_rows(rows), self._network.device)
        ids = self._target.split(words).values
        given = [ids[texts[row]].tolist() for row in range(len(texts))]
        own = self._own(padded, given) if proposes and len(source) <= _LONGEST_OWN else []
        both = [*given, *own, *(text[::-1] for text in given + own)]
        directions = np.repeat([0, 1], len(both) // 2).tolist()
        scores = shared_prefix_scores(
            self._network, *self._network.start(padded, 2), directions, both
        )
        n_unknown = [text.count(UNKNOWN) for text in given + own]
        return Judgement(
            [[self._target.tokens[token][1:] for token in text] for text in own],
            np.column_stack([*scores.reshape(2, -1) / log(10), n_unknown]),
        )

    def _own(self, source: Padded, given: list[list[int]]) -> list[list[int]]:
        ahead, behind = beam_search(self._network, source, _BEAM, _LENGTH_PENALTY, _N_OWN)
        both = [*(tuple(each.tokens) for each in ahead), *(tuple(e.tokens[::-1]) for e in behind)]
        texts = map(list, dict.fromkeys(both))
        return [text for text in texts if text and UNKNOWN not in text and text not in given]


def shared_prefix_scores(
    network: Network, state: State, memory: Memory | None, rows: list[int], texts: list[list[int]]
) -> Floats:
    """The log-probability of each text with its END, from its row of `state` and `memory`.

    The network reads each distinct prefix once.
    """
    device, n_steps = network.device, max(map(len, texts)) + 1
    # At each step, a prefix is the place of its parent in the step before, and its last token.
    steps: list[dict[tuple[int, int], int]] = [{} for _ in range(n_steps)]
    uses = []
    for number, (place, text) in enumerate(zip(rows, texts, strict=True)):
        for step, (token, following) in enumerate(zip([END, *text], [*text, END], strict=True)):
            place = steps[step].setdefault((place, token), len(steps[step]))
            uses.append((number, step, place, following))
    features: list[Tensor] = []
    for prefixes in steps:
        parents, tokens = torch.tensor(list(prefixes), device=device).unbind(1)
        memory = memory and memory.take(parents)
        decoded = network.read(tokens[None], [each[parents] for each in state], memory)
        state = decoded.state
        features.append(network.features(decoded)[0])
    numbers, at_steps, places, wanted = np.array(uses).T
    places += np.cumsum([0, *map(len, steps)])[at_steps]
    scores = network.chosen_log_probabilities(
        torch.cat(features), *(torch.from_numpy(each).to(device) for each in (places, wanted))
    )
    return np.bincount(numbers, scores.cpu().numpy()).astype(np.float64)
