"""From a model's state and new pairs to its next state."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus.alignment.align import completed, filled, other_settings
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.alignment.extension import extend_links
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.average import Average
from scfg_sampler.grammar.back_off import back_off_rules, single_words
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.grammar.growing import grown
from scfg_sampler.pipeline.update.state import ModelState
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.text.columns import Column
from scfg_sampler.text.raw.text import RawText

_SWEEPS, _AVERAGE_EVERY = 10, 2


def learned(
    state: ModelState, text: RawText, start: int, aligner: AlignerSettings, sampling: Settings
) -> ModelState:
    """With the pairs in its corpus, chain and grammar. `start` is added to their lines."""
    if not len(text) or not len(pairs := text.prepared(state.corpus.steps.raw)):
        return state
    old = state.corpus
    source = _after(state.grammar.source_words, pairs.source)
    target = _after(state.grammar.target_words, pairs.target)
    alignments = zip([old.links, *state.others], [aligner, *other_settings(aligner)], strict=False)
    links, *others = (
        completed(extend_links(old, known, source, target, settings.stem), pairs)
        for known, settings in alignments
    )
    if not len(rows := np.flatnonzero(links.lengths())):
        return state
    others = [filled(each, links).take(rows) for each in others]
    new = Corpus(
        source.lines.take(rows),
        target.lines.take(rows),
        links.take(rows),
        source.tokens,
        target.tokens,
        (start + 1 + source.file_lines()[rows]).astype(np.int32),
        preparation=replace(old.preparation, steps=pairs.steps),
    )
    snapshot, counts = _sampled(new.with_alignments(others), state, sampling)
    corpus = _joined(old, new)
    others = [Sequences.joined(both) for both in zip(state.others, others, strict=True)]
    grammar = grown(state.grammar, counts, corpus, others)
    return replace(
        state, corpus=corpus, others=others, snapshot=snapshot.part(0, len(corpus)), grammar=grammar
    )


def _after(known: Sequence[str], text: Column) -> Column:
    """In ids that go on from those of the `known` words."""
    ids = {word: number for number, word in enumerate(known)}
    new_ids = np.array([ids.setdefault(word, len(ids)) for word in text.tokens], np.int32)
    return replace(
        text, lines=Sequences(new_ids[text.lines.values], text.lines.offsets), tokens=list(ids)
    )


def _joined(old: Corpus, new: Corpus) -> Corpus:
    return replace(
        new,
        source=Sequences.joined([old.source, new.source]),
        target=Sequences.joined([old.target, new.target]),
        links=Sequences.joined([old.links, new.links]),
        line_numbers=np.append(old.line_numbers, new.line_numbers),
    )


def _sampled(new: Corpus, state: ModelState, settings: Settings) -> tuple[Snapshot, CountTable]:
    """The chain goes on over the `new` pairs, which have every alignment. It gives their rules."""
    old, n_alignments = state.corpus, 1 + len(state.others)
    settings = replace(settings.of_chain(0), schedule="type")
    snapshot = state.snapshot.followed_by([Chain(new, settings).snapshot()])
    chain, average = Chain(_joined(old, new), settings, snapshot), Average(new, settings)
    for sweep in range(_SWEEPS + 1):
        if sweep:
            chain.sweep(first=len(old))
        if sweep % _AVERAGE_EVERY == 0:
            snapshot = chain.snapshot()
            own = snapshot.part(len(old), len(old) + len(new)).restore(new, settings.max_span)
            average.count(own, chain.iteration, 0)
            average.n_samples += n_alignments
    alone = np.append(
        single_words(state.grammar.sources), single_words(average.counts.list_sources())
    )
    average.counts.update(back_off_rules(alone, new))
    table = average.counts.drain()
    return snapshot, table._replace(counts=table.counts / average.n_samples)
