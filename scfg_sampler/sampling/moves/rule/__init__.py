"""The rule move: all uses of one rule at once, whatever their contexts."""
