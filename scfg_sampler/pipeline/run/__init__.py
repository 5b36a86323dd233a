"""A sampling run."""
