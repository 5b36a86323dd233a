"""All that translating needs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike as OsPath

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.lookalikes import swapped_words
from scfg_sampler.grammar.adding import with_rules
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.terms import Terms, stand_in
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.rescoring import Rescorer
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import default_weights
from scfg_sampler.translation.lm.ngram_model import NgramModel
from scfg_sampler.translator.confidence import Confidence
from scfg_sampler.translator.edits import edited, parse_edits
from scfg_sampler.translator.evidence import Evidence
from scfg_sampler.translator.folding import SCORE, fold
from scfg_sampler.translator.glossary import read_glossary
from scfg_sampler.translator.memory import Memory
from scfg_sampler.translator.translator import Translator

_FORCED = 1000
"""A term's bonus over copying its stand-in, in log10 of the language model."""

OnNotice = Callable[[str], None]


def _no_evidence() -> None:
    return None


@dataclass(frozen=True)
class TranslationSystem:
    system: str
    """Its name in its folder, or empty if it has none."""
    grammar: Grammar
    lm: NgramModel | None
    weights: dict[str, float] | None
    options: SearchOptions
    steps: TextSteps
    rescorer: Rescorer | None = None
    memory: Memory | None = None
    confidence: Confidence | None = None
    glossary: Sequence[tuple[str, str]] = ()
    edits: tuple[str, str] = ("", "")
    """The text of their file, and its name."""
    update_starts: Sequence[int] = ()
    load_evidence: Callable[[], Evidence | None] = _no_evidence

    def decoder(self, tokenized: bool = False, on_notice: OnNotice = lambda _: None) -> Decoder:
        """That of the learned rules alone, with all their features.

        Every method of it takes text as the corpus was given, or if `tokenized`, as tokens.
        """
        return self._decoder(TextSteps() if tokenized else self.steps, None, on_notice)

    def translator(
        self,
        glossary: PathLike | Iterable[tuple[str, str]] = (),
        *,
        tokenized: bool = False,
        on_notice: OnNotice = lambda _: None,
    ) -> Translator:
        """As `scfg translate` uses it. The `glossary` goes before the model's own."""
        steps = TextSteps() if tokenized else self.steps
        given = read_glossary(glossary) if isinstance(glossary, str | OsPath) else glossary
        terms, edits = Terms([*self.glossary, *given], steps), parse_edits(*self.edits, self.steps)
        _check_direction(terms, self.grammar)
        own = self.folded()
        assert own.weights is not None
        unit = abs(own.weights.get("LanguageModel", 0) / own.weights[SCORE]) or 1
        rules = [
            Rule(
                (stand_in(term),),
                tuple(words),
                [(0, j) for j in range(len(words))],
                0,
                {SCORE: _FORCED * unit},
            )
            for term, words in enumerate(terms.targets)
        ]
        own = replace(
            own, grammar=with_rules(edited(own.grammar, edits, self.steps, unit, on_notice), rules)
        )
        decoder = own._decoder(steps, terms or None, on_notice)
        decoder.may_propose = not edits
        return Translator(
            decoder, self.memory, edits, own.confidence, self.load_evidence, self.update_starts
        )

    def folded(self) -> TranslationSystem:
        weights = self.weights or default_weights(self.grammar.feature_names, self.lm is not None)
        grammar, weights, confidence = fold(self.grammar, weights, self.confidence)
        return replace(self, grammar=grammar, weights=weights, confidence=confidence)

    def _decoder(self, steps: TextSteps, terms: Terms | None, on_notice: OnNotice) -> Decoder:
        parts = self.grammar, self.lm, self.weights, self.options
        decoder = Decoder(*parts, steps=steps, rescorer=self.rescorer, terms=terms)
        if steps and not steps.raw:
            on_notice(f"The text is {steps} first, as the model's corpus was.")
        if self.lm is None:
            on_notice(f"Note: with no {option('lm')}, nothing judges how fluent a translation is.")
        if decoder.n_cyclic_rules:
            on_notice(
                f"Note: {decoder.n_cyclic_rules:,} unary rules close a cycle and are not used."
            )
        return decoder


def _check_direction(terms: Terms, grammar: Grammar) -> None:
    sides = [set(" ".join(side).split()) for side in zip(*terms.entries, strict=True)]
    if sides and (swapped := swapped_words(sides, (grammar.source_words, grammar.target_words))):
        raise InputError(
            f"the glossary's sides are swapped: {len(swapped):,} of its words, such as "
            f"{min(swapped)}, are on the model's other side. Put the source first on each line."
        )
