"""End-to-end evaluation: systems compared trial by trial in an application."""
