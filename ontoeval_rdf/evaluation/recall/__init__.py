"""Recall: concepts whose every correct match a judge lists, and what the systems found of those."""
