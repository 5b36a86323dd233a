"""The chart decoder."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import check_range, option
from scfg_sampler.base.lookalikes import warn_of_lookalike
from scfg_sampler.base.options import Options, declare
from scfg_sampler.base.threads import map_in_order
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.translation.decoder._chart import Chart
from scfg_sampler.translation.decoder._productions import OWN_FEATURES, Productions
from scfg_sampler.translation.decoder._rule_trie import RuleTrie
from scfg_sampler.translation.decoder._search import Search
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.decoder.unary import rank_labels
from scfg_sampler.translation.decoder.weights import default_weights
from scfg_sampler.translation.lm._language_model import LanguageModel
from scfg_sampler.translation.lm.ngram_model import SPECIAL_WORDS, NgramModel, Ngrams

MAX_WORDS = 2000
"""A longer line is translated in parts of this length, which bounds the memory."""
MAX_POP_LIMIT = 10**6


@dataclass(frozen=True)
class SearchOptions(Options):
    """The options of the decoder's search."""

    pop_limit: int = declare(
        200, "candidates taken for each span and label", within=(1, MAX_POP_LIMIT)
    )
    span_limit: int = declare(
        20, "the most source words under one rule of the grammar", within=(1, MAX_WORDS)
    )


class Decoder:
    """Finds the derivations with the highest sum of weight × feature.

    Glue rules join the grammar's phrases, whatever their labels, and any word can pass through.
    """

    def __init__(
        self,
        grammar: Grammar,
        lm: NgramModel | None,
        weights: Mapping[str, float] | None = None,
        options: SearchOptions | None = None,
    ) -> None:
        self.grammar = grammar
        self.options = options or SearchOptions()
        self.feature_names = tuple(dict.fromkeys((*grammar.feature_names, *OWN_FEATURES)))
        # A grammar may use one of the decoder's own names, and then the two values add up.
        names = np.array([*grammar.feature_names, *OWN_FEATURES])
        self._sum_by_name = (names[:, None] == np.array(self.feature_names)).astype(np.float64)
        self._trie = RuleTrie(grammar)
        self._lm = LanguageModel(lm or _indifferent_model())
        self._has_lm, self._has_warned = lm is not None, False
        self._source_ids = {word: i for i, word in enumerate(grammar.source_words)}
        self._target_ids = {word: i for i, word in enumerate(grammar.target_words)}
        self._lm_words = np.fromiter(map(self._lm_word, grammar.target_words), np.int32)
        labels = list(dict.fromkeys((*grammar.labels, "X")))
        self._copy_label = labels.index("X")
        self._label_ranks, self.n_cyclic_rules = rank_labels(grammar, len(labels))
        if weights is None:
            weights = default_weights(grammar.feature_names, self._has_lm)
        self.set_weights(weights)

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.feature_names, self._weights.tolist(), strict=True))

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """A feature that is left out has weight 0."""
        for name, weight in weights.items():
            check_range(f"the weight of {name}", weight, -(10**100), 10**100)
        self._weights = np.array([weights.get(name, 0) for name in self.feature_names], np.float64)
        self._threads = threading.local()

    def translate(self, sentence: str) -> str:
        """The best translation of a tokenised sentence."""
        return self.decode(sentence).texts[0]

    def decode(self, sentence: str, k: int = 1, unique: bool = False) -> KBest:
        """The `k` best derivations, or if `unique` the best of each of the `k` best texts."""
        check_range(option("k", as_flag="--kbest"), k, 1, 10**7)
        words = [word.decode() for word in sentence.encode().split()]
        if not self._has_warned and warn_of_lookalike(
            "the input", words, "the grammar", self._source_ids
        ):
            self._has_warned = True
        if len(words) <= MAX_WORDS:
            return self._decode(words, k, unique)
        starts = range(0, len(words), MAX_WORDS)
        parts = [self._decode(words[start : start + MAX_WORDS], 1, False) for start in starts]
        steps = np.concatenate(
            [
                part.steps.values.reshape(-1, 4) + np.array([0, start, start, 0])
                for start, part in zip(starts, parts, strict=True)
            ]
        )
        return KBest(
            words,
            [" ".join(part.texts[0] for part in parts if part.texts[0])],
            np.sum([part.features for part in parts], axis=0),
            np.sum([part.scores for part in parts], axis=0),
            self.grammar,
            Sequences(steps.ravel(), [0, steps.size]),
        )

    def decode_all(
        self, sentences: Iterable[str], k: int = 1, unique: bool = False, threads: int = 1
    ) -> Iterator[KBest]:
        """`decode` for each sentence, in order. The number of threads changes no result."""
        check_range(option("threads"), threads, 1, 1024)
        return map_in_order(partial(self.decode, k=k, unique=unique), sentences, threads)

    def _decode(self, words: list[str], k: int, unique: bool) -> KBest:
        known, n_known = self.grammar.target_words, len(self.grammar.target_words)
        new = list(dict.fromkeys(word for word in words if word not in self._target_ids))
        new_ids = {word: i for i, word in enumerate(new, n_known)}
        texts, steps, features, scores = self._search().decode(
            [self._source_ids.get(word, -1) for word in words],
            [new_ids[word] if word in new_ids else self._target_ids[word] for word in words],
            [self._lm_word(word) for word in new],
            k,
            unique,
        )
        spelled = [known[i] if i < n_known else new[i - n_known] for i in texts.values.tolist()]
        return KBest(
            words,
            [" ".join(spelled[start:end]) for start, end in pairwise(texts.offsets.tolist())],
            np.einsum("kf,fn->kn", features, self._sum_by_name),
            scores,
            self.grammar,
            steps,
        )

    def _search(self) -> Search:
        if not hasattr(self._threads, "search"):
            weights = self._sum_by_name @ self._weights
            rules = Productions(self.grammar, self._trie, self._lm, self._lm_words, weights)
            chart = Chart(rules, self.options, self._label_ranks, self._copy_label)
            self._threads.search = Search(chart)
        search: Search = self._threads.search
        return search

    def _lm_word(self, word: str) -> int:
        return self._lm.word_id(word) if self._has_lm else len(SPECIAL_WORDS)


def _indifferent_model() -> NgramModel:
    """Stands in for no model: every word is its one ordinary word, and has probability 1."""
    words = [*SPECIAL_WORDS, "word"]
    zeros = np.zeros(len(words), np.float32)
    return NgramModel(words, [Ngrams(np.arange(len(words), dtype=np.int32)[:, None], zeros, zeros)])
