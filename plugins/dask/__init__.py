"""An executor that runs steps on a Dask cluster."""
