from typing import final

from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.translation.decoder._rest_costs import RestCosts
from scfg_sampler.translation.decoder._rule_trie import RuleTrie
from scfg_sampler.translation.lm._language_model import LanguageModel

@final
class Productions:
    def __init__(
        self,
        grammar: Grammar,
        trie: RuleTrie,
        lm: LanguageModel,
        lm_words: Ids,
        weights: Floats,
        rest_costs: RestCosts | None,
        n_previewed: int,
        rule_limit: int,
    ) -> None: ...
