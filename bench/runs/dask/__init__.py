"""`--scheduler`: episodes as tasks on a Dask cluster. The driver alone stores and caches."""
