"""`python -m ontoeval_rdf` is the `ontoeval-rdf` command."""

from ontoeval_rdf.cli.main import main

if __name__ == "__main__":
    main()
