"""Agreement with other programs, which the tests cannot install."""
