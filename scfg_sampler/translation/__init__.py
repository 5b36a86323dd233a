"""Language model, decoder, tuning and scoring."""
