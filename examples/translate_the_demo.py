"""Builds, tunes and tests two systems on the synthetic demo, and translates with the better."""

import tempfile

import scfg_sampler as scfg
from scfg_sampler import load_model, run_experiment

corpus = scfg.demo_corpus()  # or scfg.read_corpus("train.es", "train.en", "train.align")
with tempfile.TemporaryDirectory() as folder:
    # Without dev=("dev.es", "dev.en") and test=(...), both sets are held out of the corpus.
    experiment = run_experiment(corpus, folder, systems=["type", "hiero"])
    for result in experiment.results:
        print(f"{result.system:6} {result.rules:8,} rules, test BLEU {result.test_bleu:.1f}")

    decoder = load_model(folder).decoder()
    for pair in scfg.demo_corpus(n_pairs=3, seed=1):
        sentence = " ".join(pair.source)
        print(f"\n{sentence}\n{decoder.translate(sentence)}")
