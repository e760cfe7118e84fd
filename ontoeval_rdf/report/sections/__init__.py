"""The sections of the evaluation report, each a function from results to blocks."""
