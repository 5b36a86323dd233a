"""From sampled rules to a grammar with features, and its files."""
