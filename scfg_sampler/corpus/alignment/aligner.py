"""Word links from sil-thot's eflomal model (Östling and Tiedemann 2016), run in both directions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.options import Options, declare
from scfg_sampler.base.processes import in_subprocess
from scfg_sampler.base.resources import available_cores
from scfg_sampler.base.versions import package_version
from scfg_sampler.corpus.alignment._symmetrise import grow_diag_final_and
from scfg_sampler.corpus.links import pack_links
from scfg_sampler.text.columns import Column, rows_of

_WORDS_WORTH_A_PROCESS = 5000
_QUICK_SWEEPS = 1500
"""Over the root of the number of pairs. The model's own schedule has 5,000."""

OnSweep = Callable[[int, int], object]
"""Is told how many of the aligner's sweeps are done, and how many there are."""


@dataclass(frozen=True)
class AlignerSettings(Options):
    """The options of the word aligner."""

    seed: int = declare(0, "the same seed gives the same links", within=(0, 2**32 - 1))
    samplers: int = declare(
        1, "chains in each direction, run on all cores; more give better links", within=(1, 64)
    )
    stem: int = declare(
        5, "characters of each word that the aligner sees; 0 for all", within=(0, 1000)
    )


def aligner_version() -> str:
    """Refuses if the aligner is not installed."""
    try:
        return package_version("sil-thot")
    except ModuleNotFoundError:
        raise InputError(
            "the text has no word links, and the aligner that makes them is not installed. Run "
            "pip install 'scfg-sampler[align]', or give links that you have with "
            f"{option('alignment')}."
        ) from None


def make_links(
    source: Column,
    target: Column,
    settings: AlignerSettings,
    on_sweep: OnSweep | None = None,
    is_quick: bool = False,
) -> Sequences:
    """Each pair's links by grow-diag-final-and: packed, sorted and distinct."""
    report = on_sweep or (lambda done, total: None)
    choose = partial(_choose, settings=settings, is_quick=is_quick)
    if available_cores() > settings.samplers and len(source.lines.values) >= _WORDS_WORTH_A_PROCESS:
        with in_subprocess(partial(choose, target, source)) as other:
            sources, targets = choose(source, target, report), other()
    else:
        sources = choose(source, target, lambda n, most: report(n, 2 * most))
        targets = choose(target, source, lambda n, most: report(most + n, 2 * most))
    return symmetrised(source.lines, target.lines, sources, targets)


def symmetrised(source: Sequences, target: Sequences, sources: Ids, targets: Ids) -> Sequences:
    """From the source position that each target word chose, and the reverse. −1 is none."""
    forward = _packed(target, sources, _positions(target))
    reverse = _packed(source, _positions(source), targets)
    return grow_diag_final_and(forward, reverse)


def _choose(
    given: Column,
    emitted: Column,
    report: OnSweep | None = None,
    *,
    settings: AlignerSettings,
    is_quick: bool,
) -> Ids:
    """For each token of `emitted`, the position in `given` that it is linked to, or −1."""
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    # Each chain has a generator of its own, so the number of OpenMP threads changes no link.
    model.seed, model.num_samplers = settings.seed, settings.samplers
    model.deterministic = settings.samplers == 1  # only turns the threads off
    model.emit_training_alignments = True
    if is_quick:
        n_sweeps = max(round(_QUICK_SWEEPS / len(given.lines) ** 0.5), 8)
        model.set_iterations(n_sweeps // 4, n_sweeps // 4, n_sweeps)
    for pair in zip(_stems(given, settings.stem), _stems(emitted, settings.stem), strict=True):
        model.add_sentence_pair(*pair)
    model.start_training()
    for sweep in range(model.scheduled_iterations):
        model.train()
        if report:
            report(sweep + 1, model.scheduled_iterations)
    model.end_training()
    rows = (model.get_training_alignment(n)[1].to_list() for n in range(len(emitted.lines)))
    return np.fromiter(chain.from_iterable(rows), np.int32, len(emitted.lines.values)) - 1


def _stems(text: Column, length: int) -> Iterator[list[str]]:
    """Stems go by number, since the aligner reserves words such as NULL and UNKNOWN_WORD."""
    numbers: dict[str, str] = {}
    names = [
        numbers.setdefault(w.lower()[: length or None], str(len(numbers))) for w in text.tokens
    ]
    return rows_of(text.lines, names)


def _positions(lines: Sequences) -> Ids:
    starts = np.repeat(lines.offsets[:-1], lines.lengths())
    return (np.arange(len(starts)) - starts).astype(np.int32)


def _packed(lines: Sequences, i: Ids, j: Ids) -> Sequences:
    """The links i-j, of which each token of `lines` has one or none."""
    is_link = (i >= 0) & (j >= 0)
    return pack_links(lines.row_numbers()[is_link], i[is_link], j[is_link], len(lines))
