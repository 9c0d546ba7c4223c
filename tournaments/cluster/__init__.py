"""Playing a tournament on a Dask cluster."""
