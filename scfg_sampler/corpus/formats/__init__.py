"""Reading and checking each format of a corpus."""
