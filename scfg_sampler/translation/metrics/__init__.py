"""What BLEU, chrF and TER count in each sentence."""
