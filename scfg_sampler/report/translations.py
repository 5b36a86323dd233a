"""The test set that a report holds, as JSON of a bounded size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from scfg_sampler.report.contents import MOST_ITEM_BYTES, Listing, script_json
from scfg_sampler.text.held_out import EvaluationSet

Explain = Callable[[str, list[str]], Iterator[Mapping[str, Any]]]
"""From a system and sources to their explanations, made as they are asked for; or to none."""

_CHANGED = "The model has changed since this line was scored, and now translates it otherwise."
_NO_MODEL = "The model could not be loaded, so there is no explanation."
_TOO_LONG = "The explanation is too long for this page. scfg translate --explain gives it."


class Translations(NamedTuple):
    systems: list[str]
    """The default system, and then the others."""
    n_lines: int
    lines: Listing
    """Each is [line, source, references, and for each system [text, chrF, explanation]]."""

    @classmethod
    def of(
        cls,
        test: EvaluationSet,
        texts: Mapping[str, Sequence[str]],
        default: str,
        explain: Explain,
        n_bytes: int,
    ) -> Translations:
        """With the lines that some system translates worst, as many as fit in `n_bytes`."""
        from scfg_sampler.translation.metrics.compiled import Chrf  # not needed for --help

        systems = sorted(texts, key=lambda system: system != default)
        chrf, rows = Chrf(), []
        for at, source in enumerate(test.sources):
            references = [text[at] for text in test.references if text[at].strip()] or [""]
            outputs = [
                (texts[each][at], round(chrf.sentence_score(texts[each][at], references).score, 1))
                for each in systems
            ]
            row = _Row(at + 1, source, references, outputs)
            if source.strip() and row.size() <= MOST_ITEM_BYTES:
                rows.append(row)
        rows.sort(key=lambda row: min(score for _, score in row.outputs))
        # One model is loaded at a time. Each has an equal share, and pays its part of the texts.
        for k, system in enumerate(systems):
            explanations = explain(system, [row.source for row in rows])
            n_left = n_bytes / len(systems)
            for n_kept, row in enumerate(rows):
                brief = _brief(next(explanations, None), row.outputs[k][0])
                n_left -= row.size() / len(systems) + len(script_json(brief)) + 1
                if n_left < 0:
                    del rows[n_kept:]
                    break
                row.outputs[k] += (brief,)
            del explanations
        n_lines = sum(bool(source.strip()) for source in test.sources)
        rows.sort(key=lambda row: row.line)
        return cls(systems, n_lines, Listing.of(list(map(script_json, rows))))

    @classmethod
    def lost(cls) -> Translations:
        """Of a test set that was scored, but that the folder does not hold."""
        return cls([], 0, Listing.of([]))

    def to_json(self) -> bytes:
        return b"[%b,%d,%b]" % (script_json(self.systems), self.n_lines, self.lines.text)


class _Row(NamedTuple):
    line: int
    source: str
    references: list[str]
    outputs: list[tuple[Any, ...]]

    def size(self) -> int:
        """With a comma, and without the explanations."""
        return 1 + len(script_json(self._replace(outputs=[each[:2] for each in self.outputs])))


def _brief(explanation: Mapping[str, Any] | None, scored: str) -> list[object] | str:
    """[origin, line, confidence, marked words, rules], or else why there is no explanation."""
    if explanation is None:
        return _NO_MODEL
    if explanation["text"] != scored:
        return _CHANGED
    confidence = explanation["confidence"]
    words = (*explanation["words"], *explanation["output"])
    fields = ("rule", "kind", "depth", "translation", "alternatives", "lines")
    brief = [
        explanation["origin"],
        explanation["line"],
        None if confidence is None else round(confidence, 2),
        [[word["mark"], word["text"], word.get("read_as", "")] for word in words if word["mark"]],
        [[rule[field] for field in fields] for rule in explanation["rules"]],
    ]
    return brief if len(script_json(brief)) <= MOST_ITEM_BYTES else _TOO_LONG
