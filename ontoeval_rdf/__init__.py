"""Evaluate thesaurus alignments from a few hundred judgements, with error bars that hold."""
