"""The evaluation as RDF: what users' queries see, and whether it fits the shapes."""
