"""Making word links for text that has none."""
