from scfg_sampler.grammar.grammar import Grammar

class RuleTrie:
    def __init__(self, grammar: Grammar) -> None: ...
