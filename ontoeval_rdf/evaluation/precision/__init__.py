"""How good each alignment is: estimated, exact or simulated."""
