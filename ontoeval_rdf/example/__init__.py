"""A made-up evaluation: two small thesauri, matchers between them, and the demo that runs on them."""
