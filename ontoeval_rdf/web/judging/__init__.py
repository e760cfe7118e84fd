"""The pages on which judges work, and the organiser's page for the team."""
