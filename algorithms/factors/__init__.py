"""The Toolbox group "Make factors"."""
