"""Dividing the pool: strata, and the taxonomical rule."""
