"""The catalogue, the keyword index, the vectors, sync and hybrid search."""
