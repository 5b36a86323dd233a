"""What every stage uses: arrays, errors, options, reading files and sharing work."""
