"""The SPARQL endpoint, and the processes that answer its queries."""
