"""The Toolbox group "Start here"."""
