"""An experiment: from a corpus to tuned systems and their BLEU."""
