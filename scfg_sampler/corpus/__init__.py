"""Reading and checking word-aligned text."""
