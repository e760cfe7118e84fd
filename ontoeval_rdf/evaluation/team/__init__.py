"""Judging as a team: who judges, how the work is shared out, and who settles disagreements."""
