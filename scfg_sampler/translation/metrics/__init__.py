"""BLEU, chrF and TER."""
