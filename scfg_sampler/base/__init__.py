"""What every stage uses: arrays, errors and files."""
