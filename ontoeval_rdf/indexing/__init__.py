"""Subject indexing with a thesaurus, and its experiments."""
