"""Samples a grammar from real text: NLTK's aligned sample of Europarl, German to English.

It downloads that corpus if NLTK does not have it, and writes a run folder, comtrans-run.
"""

import nltk
from nltk.corpus import comtrans

import scfg_sampler as scfg

try:
    comtrans.ensure_loaded()
except LookupError:
    nltk.download("comtrans", raise_on_error=True)

corpus = scfg.corpus_from_pairs(comtrans.aligned_sents("alignment-de-en.txt"))
print(corpus)
run = scfg.sample(corpus, iters=50, out="comtrans-run", resume=True)

print("\nThe most used rules with two words or more, and a gap:")
for rule in run.grammar.find(min_words=2, nonterminals=1).top(10):
    print(f"{rule.count:8.1f}  {rule}")

print("\nThe most used rules with 'Parlament':")
for rule in run.grammar.find(source="Parlament").top(5):
    print(f"{rule.count:8.1f}  {rule}")

print(f"\nThe first pair:\n{scfg.run_derivations(run.folder)[0]}")
print(f"\nOpen {scfg.write_report(run.folder)} in a browser.")
