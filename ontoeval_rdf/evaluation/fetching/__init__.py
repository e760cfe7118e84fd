"""Thesauri and mappings from their publishers."""
