"""The Toolbox group "Screen factors and samples"."""
