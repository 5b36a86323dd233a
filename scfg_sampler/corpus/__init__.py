"""The word-aligned corpus."""
