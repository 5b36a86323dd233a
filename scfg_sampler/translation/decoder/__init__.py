"""The chart decoder and its weights."""
