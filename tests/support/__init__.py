"""Naive twins of the fast code, and data for the tests."""
