"""The program welter-farm, which passes the jobs of `welter farm` to a Dask cluster."""
