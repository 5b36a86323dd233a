"""Text without links: its tokens, the steps that prepare it, and held-out sets."""
