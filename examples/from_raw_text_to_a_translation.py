"""Tokenises, lowercases and aligns plain text, builds a tuned system, and translates plain text.

Needs the aligner: pip install 'scfg-sampler[align]'
"""

import re
import tempfile
from pathlib import Path

import scfg_sampler as scfg


def as_written(words: list[str]) -> str:
    return re.sub(" ([,.?]|'s)", r"\1", " ".join(words)).capitalize()


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    # Two files as people have them: a sentence a line, with capitals and full stops, and no links.
    demo = scfg.demo_corpus(n_pairs=1000)
    (folder / "text.es").write_text("\n".join(as_written(p.source) for p in demo), "utf-8")
    (folder / "text.en").write_text("\n".join(as_written(p.target) for p in demo), "utf-8")

    text = scfg.read_unaligned(
        folder / "text.es", folder / "text.en", tokenize=("es", "en"), lowercase=True
    )
    # Dev and test sets are held out first, and then the rest is aligned.
    experiment = scfg.run_experiment(text, folder / "model", systems=["type"])
    print(f"Test BLEU on tokenised, lowercased text: {experiment.results[0].test_bleu:.1f}")

    decoder = scfg.load_model(folder / "model").decoder()
    for pair in scfg.demo_corpus(n_pairs=3, seed=1):
        sentence = as_written(pair.source)
        print(f"\n{sentence}\n{decoder.translate(sentence)}")
