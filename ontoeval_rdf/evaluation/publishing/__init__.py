"""Judgements and curated links, for others to use."""
