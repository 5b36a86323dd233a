"""Files of raw translations: `pairs` reads tables, memories and catalogues, and `drafts` fills."""
