"""Translating as a user wants it: corrections first, then the glossary, edits and stored pairs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from scfg_sampler.base.checks import check_many, check_type
from scfg_sampler.grammar.grammar import Rule
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translator.confidence import Confidence, measure
from scfg_sampler.translator.edits import Edit, allows
from scfg_sampler.translator.evidence import Evidence
from scfg_sampler.translator.explainer import Explainer
from scfg_sampler.translator.explanation import Explanation
from scfg_sampler.translator.memory import Memory, StoredPair

type _Result = tuple[str, StoredPair | KBest]


@dataclass(frozen=True, eq=False, repr=False)
class Translator:
    """`load_model(path).translator()` makes one."""

    decoder: Decoder
    """It obeys the glossary and the edits, and knows of no stored translation."""
    memory: Memory | None
    edits: Sequence[Edit]
    confidence: Confidence | None
    load_evidence: Callable[[], Evidence | None]
    update_starts: Sequence[int]
    """For each update, the number that was added to its lines."""

    def translate(self, sentence: str) -> str:
        return next(self.translate_all([sentence], 1))

    def translate_all(self, sentences: Iterable[str], threads: int | None = None) -> Iterator[str]:
        """In order, by default on all cores."""
        return (self._text(found) for _, found in self._results(sentences, threads))

    def explain(self, sentence: str) -> Explanation:
        return next(self.explain_all([sentence], 1))

    def explain_all(
        self, sentences: Iterable[str], threads: int | None = None
    ) -> Iterator[Explanation]:
        return (self._explained(*result) for result in self._results(sentences, threads))

    def _results(self, sentences: Iterable[str], threads: int | None) -> Iterator[_Result]:
        check_many("sentences", sentences)
        stored = ((sentence, self._stored(sentence)) for sentence in sentences)
        jobs = (("" if pair else sentence, (sentence, pair)) for sentence, pair in stored)
        return self.decoder.map(lambda best, job: (job[0], job[1] or best), jobs, threads=threads)

    def _stored(self, sentence: str) -> StoredPair | None:
        check_type("a sentence", sentence, str)
        steps, terms = self.decoder.steps, self.decoder.terms
        pair = self.memory and steps.raw and self.memory.find(sentence, steps.raw)
        if not pair or pair.is_correction:
            return pair or None
        is_broken = terms and terms.broken(sentence, pair.target)
        return pair if not is_broken and allows(self.edits, sentence, pair.target, steps) else None

    def _text(self, found: StoredPair | KBest) -> str:
        return found.target if isinstance(found, StoredPair) else self.decoder.write(found)

    def _explained(self, sentence: str, found: StoredPair | KBest) -> Explanation:
        texts, fit = (sentence.strip(), self._text(found)), self.confidence
        if isinstance(found, StoredPair):
            if found.is_correction:
                return Explanation(*texts, 1.0, "correction", self._place(found.line))
            return Explanation(
                *texts, fit.stored if fit else None, "stored", self._place(found.line)
            )
        names = self.decoder.feature_names
        confidence = fit.of(measure(found, self.decoder.steps), names) if fit else None
        has_own = "NetworkOwn" in names and found.features[0, names.index("NetworkOwn")]
        words, output, rules = self._explainer.parts(found)
        return Explanation(
            *texts, confidence, "network" if has_own else "rules", None, words, output, rules
        )

    @cached_property
    def _explainer(self) -> Explainer:
        evidence = self.load_evidence()

        def lines_of(rule: Rule) -> list[str]:
            return list(map(self._place, evidence.lines(rule))) if evidence else []

        return Explainer(self.decoder, lines_of)

    def _place(self, line: int) -> str:
        number = sum(start < line for start in self.update_starts)
        return f"update {number}:{line - self.update_starts[number - 1]}" if number else str(line)
