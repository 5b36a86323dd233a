"""Teaching a finished model new pairs."""
