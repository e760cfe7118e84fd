"""Arrays in, estimates out. No RDF, no files, no printing."""
