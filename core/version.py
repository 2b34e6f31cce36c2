"""The version of Headscarp, which model files record and Dask workers must match."""

VERSION = "1.0.0"
