"""A model as its user meets it: with stored translations, a glossary, edits and explanations."""
