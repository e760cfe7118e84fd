"""Files to model values and back. No store."""
