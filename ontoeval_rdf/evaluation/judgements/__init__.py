"""Verdicts: taking them in, keeping them, and which one counts."""
