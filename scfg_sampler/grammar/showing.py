"""A rule as people read it."""

from scfg_sampler.forest.derivation import Step
from scfg_sampler.forest.nodes import spell_side
from scfg_sampler.grammar.grammar import Rule
from scfg_sampler.text.steps import TextSteps


def written_rule(rule: Rule | Step, steps: TextSteps) -> str:
    labels = rule.labels if isinstance(rule, Rule) else ()
    sides = (rule.source, steps.source), (rule.target, steps.target)
    return " → ".join(spell_side(symbols, labels, side.written) for symbols, side in sides)
