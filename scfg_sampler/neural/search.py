"""Beam search over a batch of sentences."""

from bisect import insort
from typing import NamedTuple

import torch
from torch import Tensor

from scfg_sampler.neural.batches import Padded
from scfg_sampler.neural.network import Network
from scfg_sampler.neural.vocabulary import END


class Hypothesis(NamedTuple):
    tokens: list[int]
    """Without END."""
    attended: list[int]
    """For each token, the source position that had the most attention, END aside."""
    score: float
    """The log-probability, divided by the length (with END) to the power of the penalty."""


def beam_search(
    network: Network, source: Padded, beam: int, length_penalty: float, n_best: int = 1
) -> list[list[Hypothesis]]:
    """Each sentence's best hypotheses, of at most twice its length and 10 tokens more.

    A sentence is done when none of its open hypotheses scores above the best closed one.
    """
    n_rows, device = source.tokens.shape[1], source.tokens.device
    n_words = source.is_real.sum(0) - 1
    found: list[list[Hypothesis]] = [[] for _ in range(n_rows)]
    state, memory = network.start(source, n_rows)
    assert memory is not None
    # Of the N sentences that are not done, each with K open hypotheses:
    sentences = torch.arange(n_rows, device=device)  # [N]
    best = torch.full((n_rows,), -torch.inf, device=device)  # [N]
    scores = torch.zeros(n_rows, 1, device=device)  # [N, K]
    paths = torch.full((n_rows, 1, 2), END, device=device)  # [N K, steps, (token, attended)]
    while len(sentences):
        length, width = paths.shape[1], scores.shape[1]
        decoded = network.read(paths[None, :, -1, 0], state, memory)
        totals = network.log_probabilities(decoded).view(*scores.shape, -1).add_(scores[..., None])
        closed = totals[..., END] / length**length_penalty
        for row, (sentence, values) in enumerate(
            zip(sentences.tolist(), closed.tolist(), strict=True)
        ):
            kept = found[sentence]
            for place, score in enumerate(values):
                if len(kept) < n_best or score > kept[-1].score:
                    tokens, attended = paths[row * width + place, 1:].t().tolist()
                    insort(kept, Hypothesis(tokens, attended, score), key=lambda each: -each.score)
                    del kept[n_best:]
        best = torch.maximum(best, closed.amax(1))

        totals[..., END] = -torch.inf
        scores, choices = totals.flatten(1).topk(min(beam, totals[0].numel()))
        may_win = scores[:, 0] / length**length_penalty > best
        going = (may_win & (length <= 2 * n_words[sentences] + 10)).nonzero().flatten()
        parents = (going[:, None] * width + choices[going] // totals.shape[2]).flatten()
        if len(going) < len(sentences) or scores.shape[1] != width:
            memory = memory.take(parents)
        sentences, best, scores = sentences[going], best[going], scores[going]
        state = [each[parents] for each in decoded.state]
        assert decoded.attention is not None
        ends = n_words[sentences].repeat_interleave(scores.shape[1])
        places = _most_attended(decoded.attention[0, parents], ends)
        step = torch.stack([choices[going].flatten() % totals.shape[2], places], 1)
        paths = torch.cat([paths[parents], step[:, None]], 1)
    return found


def _most_attended(weights: Tensor, ends: Tensor) -> Tensor:
    return weights.scatter(1, ends[:, None], -1.0).argmax(1)
