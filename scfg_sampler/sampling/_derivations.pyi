from typing import final

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.forest._decomposition import Decompositions

MAX_ARITY: int

@final
class Derivations:
    @property
    def n_nodes(self) -> int: ...
    @property
    def n_sentences(self) -> int: ...
    @staticmethod
    def start(
        forests: Decompositions, max_span: int, bit_generator: np.random.BitGenerator
    ) -> Derivations: ...
    @staticmethod
    def restore(
        forests: Decompositions, max_span: int, splits: NDArray[np.uint16], cuts: NDArray[np.uint8]
    ) -> Derivations: ...
    def snapshot(self) -> tuple[NDArray[np.int32], NDArray[np.uint16], NDArray[np.uint8]]: ...
    def check_fit(self, source: Sequences, target: Sequences) -> None: ...
    def spans(self, only_cut: bool) -> Sequences: ...
    def bracketing(self, sentence: int) -> list[tuple[int, tuple[int, int, int, int], bool]]: ...
