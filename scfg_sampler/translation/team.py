"""Decoding on several ranks: rank 0 has the decoder, and each other rank a copy of it."""

import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from scfg_sampler.base.resources import available_cores, core_mask
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.text.sentences import count_words
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.decoder.search import SearchOptions


class _Order(NamedTuple):
    """Rank 0's message to a rank. It answers with a list of results. None sends it away."""

    weights: dict[str, float]
    options: SearchOptions
    function: Callable[[KBest, Any], Any]
    jobs: Sequence[tuple[str, Any]]
    k: int


class Team:
    """Decodes with the weights and options that `decoder` has at the time."""

    def __init__(
        self,
        decoder: Decoder,
        threads: int | None = None,
        ranks: Ranks | None = None,
        on_words: Callable[[int], None] = lambda n_words: None,
    ) -> None:
        """`on_words` hears of each sentence's worth of words that has been decoded."""
        self.decoder, self._ranks, self._on_words = decoder, ranks or Ranks(), on_words
        self._threads = _own_cores(self._ranks) if threads is None else threads

    def map[Extra, Result](
        self, function: Callable[[KBest, Extra], Result], jobs: Sequence[tuple[str, Extra]], k: int
    ) -> list[Result]:
        """`function` of the `k` best texts of each sentence, and of what goes with the sentence."""
        n_ranks, decoder = self._ranks.size, self.decoder
        # Dealt out from the longest down, so that all ranks and threads end together.
        dealt = sorted(range(len(jobs)), key=lambda job: -len(jobs[job][0]))
        shares = [dealt[rank::n_ranks] for rank in range(n_ranks)]

        def order(rank: int) -> _Order:
            own = [jobs[job] for job in shares[rank]]
            return _Order(decoder.weights, decoder.options, function, own, k)

        own = self.carry_out(self._ranks.scatter(order))
        results: list[Any] = [None] * len(jobs)
        for share, answers in zip(shares, self._ranks.gather(lambda: own), strict=True):
            for job, answer in zip(share, answers, strict=True):
                results[job] = answer
        return results

    def translate_all(self, sentences: Sequence[str]) -> list[str]:
        """As `KBest.written` gives them."""
        return self.map(_best_text, [(sentence, None) for sentence in sentences], 1)

    def carry_out(self, order: _Order) -> list[Any]:
        results = []
        answers = self.decoder.map(order.function, order.jobs, order.k, True, self._threads)
        for (sentence, _), answer in zip(order.jobs, answers, strict=True):
            results.append(answer)
            self._on_words(self._ranks.size * count_words([sentence]))
        return results


@contextmanager
def decoding_team(
    ranks: Ranks,
    new_decoder: Callable[[], Decoder],
    threads: int | None,
    on_words: Callable[[int], None],
) -> Iterator[Team]:
    """On rank 0, for the length of the block. Each rank has `threads`, by default its share."""
    with ranks.team(ranks.size, _assist) as team:
        team.scatter(lambda rank: (new_decoder, threads))
        yield Team(new_decoder(), threads, team, on_words)
        team.scatter(lambda rank: None)


def _assist(ranks: Ranks) -> None:
    parts: tuple[Callable[[], Decoder], int | None] = ranks.scatter(None)
    team = Team(parts[0](), parts[1], ranks)
    del parts
    order: _Order | None
    while order := ranks.scatter(None):
        if (order.weights, order.options) != (team.decoder.weights, team.decoder.options):
            team.decoder.set_weights(order.weights)
            team.decoder.options = order.options
        list(ranks.gather(team.carry_out(order).copy))


def _own_cores(ranks: Ranks) -> int:
    """Ranks that may run on the same cores divide them."""
    place = platform.node(), core_mask()
    return max(available_cores() // ranks.all_gather(place).count(place), 1)


def _best_text(best: KBest, _: None) -> str:
    return best.written(0)
