"""The service: the SPARQL endpoint and the judging pages."""
