"""Constituency trees: treebanks, unlabelled F1, and baselines."""
