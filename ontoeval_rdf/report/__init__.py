"""Results as HTML, JSON, Markdown and CSV."""
