"""The chart decoder."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextvars import ContextVar
from functools import partial
from operator import index
from typing import NamedTuple, Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.arrays import Floats
from scfg_sampler.base.checks import check_many, check_type
from scfg_sampler.base.errors import check_range, option
from scfg_sampler.base.lookalikes import warn_of_lookalike
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.base.options import takes
from scfg_sampler.base.threads import map_in_order, n_threads
from scfg_sampler.grammar.decoding import OWN_FEATURES, check_weights, model_features
from scfg_sampler.grammar.grammar import Grammar, check_grammar
from scfg_sampler.text.options import MAX_WORDS
from scfg_sampler.text.raw.line import Line
from scfg_sampler.text.raw.protected import MASKS
from scfg_sampler.text.raw.tokens import is_literal
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.terms import Terms, stand_in, term_of
from scfg_sampler.translation.decoder._search import Search
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.decoder.parts import LineKBest, copied, joined
from scfg_sampler.translation.decoder.rescoring import FEATURES as RESCORING_FEATURES
from scfg_sampler.translation.decoder.rescoring import N_RESCORED, Rescorer, rescored
from scfg_sampler.translation.decoder.search import SearchOptions, SearchTables
from scfg_sampler.translation.decoder.weights import default_weights
from scfg_sampler.translation.lm.ngram_model import NgramModel

_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


class _Setup(NamedTuple):
    """What can be set on a decoder. It is replaced whole, so each search sees one version."""

    weights: Floats
    options: SearchOptions
    searches: threading.local
    """Each thread's `Search`, which has these weights and options built in."""


class Decoder:
    """Finds the derivations with the highest sum of weight × feature.

    Glue rules join the grammar's phrases, whatever their labels, and any word can pass through.
    Threads may share a decoder. New weights or options apply from the next sentence on.
    """

    @takes(SearchOptions)
    def __init__(
        self,
        grammar: Grammar,
        lm: NgramModel | None,
        weights: Mapping[str, float] | None = None,
        options: SearchOptions | None = None,
        *,
        steps: TextSteps | None = None,
        rescorer: Rescorer | None = None,
        terms: Terms | None = None,
        **limits: Unpack[keywords.SearchOptions],
    ) -> None:
        """With no `weights`, it has the untuned ones for this package's grammars.

        Every method puts its input through `steps`, and `translate` undoes them. A `rescorer`
        reorders the best translations, once one of its features has a weight. The grammar must
        have a rule for the stand-in of each of the `terms`.
        """
        self.steps = TextSteps() if steps is None else steps
        if options is not None:
            check_type("options", options, SearchOptions)
        if lm is not None:
            check_type("lm", lm, NgramModel)
        options = SearchOptions.of(options, limits)
        check_grammar(grammar)
        self._grammar, self._feature_names = grammar, model_features(grammar.feature_names)
        self.rescorer, self.terms = rescorer, terms
        self.may_propose = True
        """Whether the rescorer's own translations may compete."""
        self._feature_names += RESCORING_FEATURES if rescorer else ()
        self._has_warned = False
        if weights is None:
            weights = default_weights(grammar.feature_names, lm is not None)
        self._setup = _Setup(self._vector(weights), options, threading.local())
        # A grammar may use one of the decoder's own names, and then the two values add up.
        names = np.array([*grammar.feature_names, *OWN_FEATURES])
        self._sum_by_name = (names[:, None] == np.array(self.feature_names)).astype(np.float64)
        with explaining_memory("loading the decoder", "Use a smaller grammar or language model"):
            self._tables = SearchTables(grammar, lm)
        self.n_cyclic_rules = self._tables.n_cyclic_rules
        # A copy, since the search relies on its length.
        self._target_words = list(grammar.target_words)
        self._source_ids = {word: i for i, word in enumerate(grammar.source_words)}
        self._target_ids = {word: i for i, word in enumerate(self._target_words)}

    @property
    def grammar(self) -> Grammar:
        return self._grammar

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The grammar's, and then the decoder's own."""
        return self._feature_names

    @property
    def options(self) -> SearchOptions:
        return self._setup.options

    @options.setter
    def options(self, options: SearchOptions) -> None:
        check_type("options", options, SearchOptions)
        self._setup = _Setup(self._setup.weights, options, threading.local())

    @property
    def weights(self) -> dict[str, float]:
        """A copy. `set_weights` changes them."""
        return dict(zip(self.feature_names, self._setup.weights.tolist(), strict=True))

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """A feature that is left out has weight 0. A name that is no feature's is refused."""
        self._setup = _Setup(self._vector(weights), self.options, threading.local())

    def translate(self, sentence: str) -> str:
        """The best translation."""
        return self.write(self.decode(sentence))

    def translate_all(self, sentences: Iterable[str], threads: int | None = None) -> Iterator[str]:
        """`translate` for each sentence, in order, by default on all cores."""
        return map(self.write, self.decode_all(sentences, threads=threads))

    def write(self, best: KBest, rank: int = 0) -> str:
        """One of a list's texts, with the steps undone."""
        text = best.written(rank)
        return text if self.steps.raw else self.steps.target.detokenize(text)

    def decode(self, sentence: str, k: int = 1, unique: bool = False) -> KBest:
        """The `k` best derivations, or if `unique` the best of each of the `k` best texts."""
        k = _checked_k(k)
        check_type("a sentence", sentence, str)
        remedy = f"Lower {option('pop_limit')}, {option('span_limit')} or {option('threads')}"
        with explaining_memory("decoding", remedy):
            # The learned rules know a term's context, so it is forced only where they fail it.
            terms = self.terms
            forced: set[int] = set()
            while True:
                rewrite = partial(terms.collapsed, terms=forced) if terms and forced else list
                best = self._decode_text(self._setup, sentence, rewrite, k, unique)
                if not terms or (broken := terms.broken(sentence, self.write(best))) <= forced:
                    return best
                forced |= broken

    def decode_all(
        self, sentences: Iterable[str], k: int = 1, unique: bool = False, threads: int | None = None
    ) -> Iterator[KBest]:
        """`decode` for each sentence, in order. `threads` (all cores) changes no result."""
        check_many("sentences", sentences)
        jobs = ((sentence, None) for sentence in sentences)
        return self.map(lambda best, _: best, jobs, k, unique, threads)

    def map[Extra, Result](
        self,
        function: Callable[[KBest, Extra], Result],
        jobs: Iterable[tuple[str, Extra]],
        k: int = 1,
        unique: bool = False,
        threads: int | None = None,
    ) -> Iterator[Result]:
        """As `decode_all`, and each thread calls `function` on a list and its sentence's extra."""
        k, is_abandoned = _checked_k(k), threading.Event()

        def work(job: tuple[str, Extra]) -> Result:
            token = _abandoned.set(is_abandoned)
            try:
                return function(self.decode(job[0], k, unique), job[1])
            finally:
                _abandoned.reset(token)

        return map_in_order(work, jobs, n_threads(threads), is_abandoned.set)

    def _decode_text(
        self,
        setup: _Setup,
        sentence: str,
        rewrite: Callable[[list[str]], list[str]],
        k: int,
        unique: bool,
    ) -> KBest:
        if self.steps.raw:
            return self._decode_line(setup, Line(sentence, self.steps.raw, rewrite), k, unique)
        words = self.steps.source.split(sentence)
        if not self._has_warned and warn_of_lookalike(
            "the input", words, "the grammar", self._source_ids
        ):
            self._has_warned = True
        return self._decode_in_parts(setup, rewrite(words), k, unique)

    def _decode_line(self, setup: _Setup, line: Line, k: int, unique: bool) -> KBest:
        def decode(part: range) -> KBest:
            words = line.words[part.start : part.stop]
            if line.is_copied(part):
                return copied(words, self.grammar, len(self.feature_names))
            return self._decode_in_parts(setup, words, k, unique)

        parts = [decode(part) for part in line.parts]
        whole, ranks = joined(parts, k)
        best = LineKBest(**vars(whole), line=line, parts=parts, ranks=ranks)
        if line.keeps_elements(best.outputs(0)):
            return best
        line.cut_at_tags()
        return self._decode_line(setup, line, k, unique)

    def _decode_in_parts(self, setup: _Setup, words: list[str], k: int, unique: bool) -> KBest:
        if len(words) <= MAX_WORDS:
            return self._decode(setup, words, k, unique)
        # A longer line is translated in parts, which bounds the memory.
        starts = range(0, len(words), MAX_WORDS)
        parts = [self._decode(setup, words[i : i + MAX_WORDS], 1, False) for i in starts]
        return joined(parts, 1)[0]

    def _decode(self, setup: _Setup, words: list[str], k: int, unique: bool) -> KBest:
        if not (self.rescorer and words and setup.weights[-len(RESCORING_FEATURES) :].any()):
            return self._search(setup, words, k, unique)
        unit = abs(setup.weights[self.feature_names.index("LanguageModel")]) or 1
        found = self._search(setup, words, max(k, N_RESCORED), True)
        best = rescored(found, self.rescorer, setup.weights, unit, self._is_plain)
        return best.take(np.arange(min(k, len(best.scores))))

    def _is_plain(self, word: str) -> bool:
        """Only rules are trusted with terms and protected text."""
        is_protected = self.steps.raw and (word in MASKS or is_literal(word))
        return self.may_propose and not is_protected and term_of(word) is None

    def _search(self, setup: _Setup, words: list[str], k: int, unique: bool) -> KBest:
        read = map(self._read_as, words)
        known, n_known = self._target_words, len(self._target_words)
        new = list(dict.fromkeys(word for word in words if word not in self._target_ids))
        new_ids = {word: i for i, word in enumerate(new, n_known)}
        # It is put back only on success, since an exception leaves it in mid-search.
        search = vars(setup.searches).pop("search", None) or self._new_search(setup)
        ids, tokens, steps, features, scores = search.decode(
            [self._source_ids.get(word, -1) for word in read],
            [new_ids[word] if word in new_ids else self._target_ids[word] for word in words],
            [self._tables.lm_word(word) for word in new],
            k,
            unique,
            _poll,
        )
        setup.searches.search = search
        return KBest(
            words,
            [known[i] if i < n_known else new[i - n_known] for i in ids],
            tokens,
            np.einsum("kf,fn->kn", features, self._sum_by_name),
            scores,
            self.grammar,
            steps,
        )

    def _read_as(self, word: str) -> str:
        """The word whose rules it takes. It may also be copied as it is."""
        if self.terms and (term := term_of(word)) is not None:
            return stand_in(term)
        return self.steps.raw.source.guessed(word) if self.steps.raw else word

    def _new_search(self, setup: _Setup) -> Search:
        weights = np.einsum("fn,n->f", self._sum_by_name, setup.weights)
        return self._tables.new_search(weights, setup.options)

    def _vector(self, weights: Mapping[str, float]) -> Floats:
        check_weights(weights, self.feature_names)
        return np.array([weights.get(name, 0) for name in self.feature_names], np.float64)


def _poll() -> None:
    if (is_abandoned := _abandoned.get()) and is_abandoned.is_set():
        raise CancelledError


def _checked_k(k: int) -> int:
    check_range(option("k", as_flag="--kbest"), index(k), 1, 10**7)
    return index(k)
