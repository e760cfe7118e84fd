"""What every client of a SPARQL server needs: reading its replies, and getting past its row cap."""
