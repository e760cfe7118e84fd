"""Thesauri and alignments coming in: direction, spelling, the pool and the baseline."""
