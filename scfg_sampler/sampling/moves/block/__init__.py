"""The block move: a whole derivation at once."""
