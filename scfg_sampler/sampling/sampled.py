"""The derivations in one state of a chain, for people to look at."""

from collections.abc import Iterator
from functools import cached_property

from scfg_sampler.base.checks import check_type
from scfg_sampler.corpus.corpus import Corpus, check_corpus
from scfg_sampler.forest.derivation import Derivation
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.chain import read_derivation
from scfg_sampler.sampling.snapshot import Snapshot


class Sample:
    """A sequence with the `Derivation` of each pair of `corpus`, at one `iteration`."""

    def __init__(self, corpus: Corpus, snapshot: Snapshot, max_span: int) -> None:
        check_corpus(corpus)
        check_type("snapshot", snapshot, Snapshot)
        self._corpus, self.iteration = corpus, snapshot.iteration
        self._snapshot, self._max_span = snapshot, max_span

    @property
    def corpus(self) -> Corpus:
        return self._corpus

    def __reduce__(self) -> tuple[object, ...]:
        return Sample, (self._corpus, self._snapshot, self._max_span)  # without `nodes`

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, sentence: int) -> Derivation:
        return read_derivation(self.corpus, self.nodes, sentence)

    def __iter__(self) -> Iterator[Derivation]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Sample of {len(self):,} derivations, at iteration {self.iteration:,}>"

    @cached_property
    def nodes(self) -> Derivations:
        """The derivations as the core holds them. Raises ValueError if they do not fit."""
        return self._snapshot.restore(self.corpus, self._max_span)

    def index_of_line(self, line: int) -> int:
        return self.corpus.index_of_line(line)
