"""Other people's endpoints."""
