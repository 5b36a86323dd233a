"""A model after an update: one file, which appears whole or not at all."""

from dataclasses import dataclass, replace
from pathlib import Path

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import grammar_arrays, grammar_from
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.storage.archives import get_json, get_rows, open_arrays, save_arrays
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.lm.ngram_model import NgramModel
from scfg_sampler.translator.export import lm_arrays, lm_from
from scfg_sampler.translator.memory import Memory

_VERSION = 1


@dataclass(frozen=True)
class ModelState:
    corpus: Corpus
    """It has the grammar's words, and the steps."""
    others: list[Sequences]
    """Its other alignments."""
    snapshot: Snapshot
    grammar: Grammar
    lm: NgramModel
    memory: Memory
    starts: list[int]
    """For each update, the number that was added to its lines."""


def save_state(state: ModelState, path: Path) -> None:
    corpus = state.corpus
    facts = {"steps": corpus.steps.to_record(), "starts": state.starts, "others": len(state.others)}
    save_arrays(
        path,
        _VERSION,
        True,
        facts=facts | {"lm": [state.lm.words, len(state.lm.orders)]},
        **{
            f"corpus.{name}": getattr(corpus, name) for name in ("source", "target", "line_numbers")
        },
        **{f"links{n}": links for n, links in enumerate([corpus.links, *state.others])},
        **{f"chain.{name}": each for name, each in state.snapshot._asdict().items()},
        **grammar_arrays(state.grammar),
        **lm_arrays(state.lm),
        **state.memory.to_arrays(),
    )


def load_state(path: Path) -> ModelState:
    with open_arrays(path, _VERSION, "Put back a good copy, or undo the update.") as arrays:
        facts, grammar = get_json(arrays, "facts"), grammar_from(arrays)
        links, *others = (get_rows(arrays, f"links{n}") for n in range(1 + facts["others"]))
        corpus = Corpus(
            get_rows(arrays, "corpus.source"),
            get_rows(arrays, "corpus.target"),
            links,
            grammar.source_words,
            grammar.target_words,
            arrays["corpus.line_numbers"],
            preparation=Preparation(TextSteps.from_record(facts["steps"])),
        )
        snapshot = Snapshot(*(arrays[f"chain.{name}"][()] for name in Snapshot._fields))
        lm, memory = lm_from(arrays, *facts["lm"]), Memory.from_arrays(arrays)
        others = [replace(corpus, links=each).links for each in others]
        return ModelState(corpus, others, snapshot, grammar, lm, memory, facts["starts"])
