"""The Toolbox group "Use a map or a model"."""
