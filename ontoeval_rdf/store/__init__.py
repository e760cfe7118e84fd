"""Where the RDF lives: the Store protocol, its backends, the named queries and the catalogue."""
