"""The commands. Each parses its arguments, calls one use case and prints."""
