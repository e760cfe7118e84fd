"""The use cases: load, stratify, sample, judge, estimate, recall, trials."""
