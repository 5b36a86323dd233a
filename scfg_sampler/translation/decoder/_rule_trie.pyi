from typing import final

from scfg_sampler.grammar.grammar import Grammar

@final
class RuleTrie:
    def __init__(self, grammar: Grammar) -> None: ...
