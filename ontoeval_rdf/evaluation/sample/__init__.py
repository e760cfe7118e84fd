"""Choosing what to judge, and freezing that choice."""
