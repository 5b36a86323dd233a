"""Files that appear whole or not at all, archives of arrays, digests and locks."""
