"""Text as people write it: steps that are fitted on the training pairs, and undone on output."""
