"""A model as one small file, which has only what translating needs."""

import json
from compression import zstd
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.files import PathLike, open_input
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.storage.archives import Arrays, get_json, open_arrays, save_arrays
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.lm.ngram_model import NgramModel, Ngrams
from scfg_sampler.translator.confidence import Confidence
from scfg_sampler.translator.memory import Memory
from scfg_sampler.translator.system import TranslationSystem

VERSION = 1
_REMEDY = "Copy it again, or make it anew with scfg export."
_SIDES = ("sources", "targets", "links")
_NETWORK = "network."


def write_export(system: TranslationSystem, network: Arrays, path: PathLike) -> None:
    """`network` is what the rescorer's file holds, or empty."""
    system = system.folded()
    grammar, lm = system.grammar, system.lm
    assert lm is not None
    description: dict[str, Any] = {
        name: getattr(system, name) for name in ("system", "weights", "glossary", "update_starts")
    }
    description |= {
        "edits": system.edits[0],
        "search": asdict(system.options),
        "steps": system.steps.to_record(),
        "confidence": system.confidence and asdict(system.confidence),
        "grammar": [
            grammar.source_words,
            grammar.target_words,
            grammar.feature_names,
            grammar.labels,
        ],
        "lm": [lm.words, len(lm.orders)],
    }
    arrays = {"features": grammar.features, "heads": grammar.heads} | lm_arrays(lm)
    for side, name in enumerate(_SIDES):
        # Rows in the order of their first use, so that a rule's row is mostly the next new one.
        used, firsts, places = np.unique(grammar.entries[:, side], True, True)
        order = np.argsort(firsts)
        rows, numbers = getattr(grammar, name).take(used[order]), np.argsort(order)[places]
        behind = (np.maximum.accumulate(np.append(-1, numbers))[:-1] + 1 - numbers).astype(np.int32)
        arrays |= {
            f"{name}.values": rows.values,
            f"{name}.lengths": rows.lengths(),
            f"{name}.behind": behind,
        }
    arrays |= system.memory.to_arrays() if system.memory else {}
    arrays |= {_NETWORK + name: array for name, array in network.items()}
    arrays["description"] = np.frombuffer(
        json.dumps(description, ensure_ascii=False).encode(), np.uint8
    )
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    save_arrays(Path(path), VERSION, export=layout, **{n: _packed(a) for n, a in arrays.items()})


def is_export(path: PathLike) -> bool:
    """Whether it is one, or was before it was cut short."""
    if not Path(path).is_file():
        return False
    with open_input(path) as file:
        head = file.read(1024)
    return head.startswith(b"PK") and b"export.npy" in head


def read_export(path: PathLike) -> tuple[TranslationSystem, Arrays]:
    """The system without its rescorer, and what that is made from."""
    with open_arrays(Path(path), VERSION, _REMEDY) as stored:
        layout = get_json(stored, "export")
        arrays = {name: _unpacked(stored[name], *form) for name, form in layout.items()}
        facts = get_json(arrays, "description")
        source_words, target_words, names, labels = facts["grammar"]
        sources, targets, links = (
            Sequences.from_lengths(arrays[f"{name}.values"], arrays[f"{name}.lengths"])
            for name in _SIDES
        )
        behind = np.column_stack([arrays[f"{name}.behind"] for name in _SIDES])
        entries = np.cumsum(behind == 0, axis=0, dtype=np.int32) - (behind == 0) - behind
        grammar = Grammar(
            source_words,
            target_words,
            sources,
            targets,
            links,
            entries,
            np.zeros(len(entries)),
            tuple(names),
            arrays["features"],
            tuple(labels),
            arrays["heads"],
        )
        system = TranslationSystem(
            facts["system"],
            grammar,
            lm_from(arrays, *facts["lm"]),
            facts["weights"],
            SearchOptions(**facts["search"]),
            TextSteps.from_record(facts["steps"]),
            memory=Memory.from_arrays(arrays) if "memory.keys" in arrays else None,
            confidence=facts["confidence"] and Confidence(**facts["confidence"]),
            glossary=[(source, target) for source, target in facts["glossary"]],
            edits=(facts["edits"], f"the edits in {path}"),
            update_starts=facts["update_starts"],
        )
    return system, {
        n.removeprefix(_NETWORK): a for n, a in arrays.items() if n.startswith(_NETWORK)
    }


def lm_arrays(lm: NgramModel) -> dict[str, NDArray[Any]]:
    """Words go by column, which packs better."""
    return {
        f"lm{n}.{name}": array.T
        for n, ngrams in enumerate(lm.orders)
        for name, array in ngrams._asdict().items()
    }


def lm_from(arrays: Arrays, words: list[str], order: int) -> NgramModel:
    orders = [
        Ngrams(*(np.ascontiguousarray(arrays[f"lm{n}.{name}"].T) for name in Ngrams._fields))
        for n in range(order)
    ]
    return NgramModel(words, orders)


def _packed(array: NDArray[Any]) -> NDArray[np.uint8]:
    """Two bytes at a time for numbers that repeat, as ids do, with the high halves apart."""
    data = np.frombuffer(array.tobytes(), f"u{min(array.itemsize, 2)}")
    planes = (
        data.reshape(-1, array.itemsize // data.itemsize).T if array.dtype.kind == "i" else data
    )
    return np.frombuffer(zstd.compress(planes.tobytes(), 17), np.uint8)


def _unpacked(packed: NDArray[np.uint8], dtype: str, shape: list[int]) -> NDArray[Any]:
    kind = np.dtype(dtype)
    data = np.frombuffer(zstd.decompress(packed.data), f"u{min(kind.itemsize, 2)}")
    planes = data.reshape(kind.itemsize // data.itemsize, -1).T if kind.kind == "i" else data
    return planes.copy().ravel().view(kind).reshape(shape)
