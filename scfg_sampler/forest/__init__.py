"""Phrase-decomposition forests."""
