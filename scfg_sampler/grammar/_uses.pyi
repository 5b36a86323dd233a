from scfg_sampler.base.arrays import Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.sampling._derivations import Derivations

def list_uses(derivations: Derivations, corpus: Corpus) -> tuple[CountTable, Ids]: ...
