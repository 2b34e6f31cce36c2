"""The Toolbox group "Map by one method"."""
