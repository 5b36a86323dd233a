from scfg_sampler.grammar._text import Spelling
from scfg_sampler.grammar.grammar import Grammar

def format_rules(grammar: Grammar, source: Spelling, target: Spelling, rules: slice) -> bytes: ...
