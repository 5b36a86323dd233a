"""Updating a model's folder, and undoing that."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.lookalikes import swapped_words
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.formats.raw import raw_from_pairs
from scfg_sampler.folders.experiment import LM, MEMORY, ExperimentFolder
from scfg_sampler.grammar.store import open_grammar
from scfg_sampler.pipeline.experiment.grammars import stored_alignments
from scfg_sampler.pipeline.run.stored import stored_snapshot
from scfg_sampler.pipeline.update.learning import learned
from scfg_sampler.pipeline.update.state import ModelState, load_state, save_state
from scfg_sampler.storage.outputs import remove_partials
from scfg_sampler.text.columns import sentences_of
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.translation.lm.arpa import read_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.lm.steadying import steadied
from scfg_sampler.translator.memory import Memory, StoredPair, load_memory, stored_pairs

_STILL_CORRECTIONS = ("copied", "uneven", "long", "marker")
"""Pairs that are left out for these reasons teach no rule, but a user may well mean them."""


class Update(NamedTuple):
    number: int
    n_corrections: int
    n_new_words: int
    """Of the source."""
    n_rules: int
    n_rules_before: int


def update(
    folder: PathLike,
    text: RawText | Iterable[tuple[str, str]],
    *,
    on_notice: Callable[[str], None] = lambda message: None,
) -> Update:
    """Teaches a model of raw text new or corrected pairs: what `read_raw` gave, or strings."""
    if isinstance(text, str | os.PathLike):
        raise InputError("update takes pairs. For a file, give it what read_raw gives.")
    text = text if isinstance(text, RawText) else raw_from_pairs(text, may_be_empty=True)
    others = [each for each in text.left_out if each.reason in _STILL_CORRECTIONS and each.target]
    if not len(text) and not others:
        raise InputError("there is no pair to learn from. Give sentences with their translations.")
    experiment = ExperimentFolder.open(folder)
    with experiment.locked():
        system, summary = _updatable(experiment), experiment.read_summary()
        files, record = experiment.updates(system), experiment.runs()[system].read_record()
        before = load_state(files[max(files)]) if files else _as_trained(experiment, system)
        start = int(before.memory.lines.max())
        _check_direction(text, before)
        state = learned(
            before, text, start, record.preparation.aligner or AlignerSettings(), record.settings
        )
        steps = state.corpus.steps.raw
        assert steps is not None
        pairs = [
            *stored_pairs(text),
            *(StoredPair(o.source, o.target, o.line, False) for o in others),
        ]
        pairs = [each._replace(line=start + each.line, is_correction=True) for each in pairs]
        memory = state.memory.followed_by(Memory.of(sorted(pairs, key=lambda p: p.line), steps))
        state = replace(state, memory=memory, starts=[*state.starts, start])
        if summary.has_own_lm:
            target = state.corpus.columns()[1].respelt(steps.as_written_by_rules)
            lm = estimate_lm(target, order=len(state.lm.orders))
            state = replace(state, lm=steadied(lm, state.lm))
        else:
            on_notice("Note: the language model stays as it is, since it has text of its own.")
        path = experiment.update_file(system, number := len(state.starts))
        remove_partials(path)
        save_state(state, path)
        for old in (files[each] for each in files if each < number - 1):
            old.unlink()
    n_words = len(state.corpus.source_words) - len(before.grammar.source_words)
    return Update(number, len(pairs), max(n_words, 0), len(state.grammar), len(before.grammar))


def undo_update(folder: PathLike) -> int:
    """Takes back the last update, and gives its number."""
    experiment = ExperimentFolder.open(folder)
    with experiment.locked():
        if not (files := experiment.updates(_updatable(experiment))):
            raise InputError(f"{folder} has no update to undo")
        if (last := max(files)) > 1 and last - 1 not in files:
            raise InputError(
                f"update {last} of {folder} cannot be undone: the model from before it was let go "
                "when a later update was made. Give scfg update the right translations instead."
            )
        files[last].unlink()
    return last


def _updatable(experiment: ExperimentFolder) -> str:
    summary = experiment.read_summary()
    if not summary.steps.raw or summary.best.system not in experiment.runs():
        raise InputError(
            f"{experiment.path} cannot be updated: its best system must be a sampled one of raw "
            "text. Make a model with scfg train."
        )
    return summary.best.system


def _as_trained(experiment: ExperimentFolder, system: str) -> ModelState:
    run, root = experiment.runs()[system], experiment.path
    corpus, grammar = (
        run.read_corpus(),
        open_grammar(root / experiment.system_files(system).grammar),
    )
    others = stored_alignments(experiment, corpus)
    corpus = replace(corpus, source_words=grammar.source_words, target_words=grammar.target_words)
    lm, memory = read_arpa(root / LM), load_memory(root / MEMORY)
    return ModelState(corpus, others, stored_snapshot(run), grammar, lm, memory, [])


def _check_direction(text: RawText, state: ModelState) -> None:
    given = [set(" ".join(sentences_of(side)).split()) for side in text.columns()]
    if swapped_words(given, (state.corpus.source_words, state.corpus.target_words)):
        raise InputError(
            "the pairs' sources are in the model's target language. Give the source first, or "
            f"{option('swap_sides', True)}."
        )
