"""Inline SVG charts. Positions are percentages, so a chart fits any width while its text keeps its size."""
