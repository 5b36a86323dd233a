"""Samples a grammar from the synthetic demo, and shows the phrases and patterns that it found."""

import scfg_sampler as scfg

corpus = scfg.demo_corpus()  # or scfg.read_corpus("train.es", "train.en", "train.align")
run = scfg.sample(corpus, schedule="type", iters=100)

print(f"{len(run.grammar):,} rules, log-likelihood {run.trace[-1].log_likelihood:,.0f}")
for rule in run.grammar.top(80):
    if len(rule.source) > 2:
        print(f"{rule.count:7.1f}  {rule}")
