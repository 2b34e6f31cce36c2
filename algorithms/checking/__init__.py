"""The Toolbox group "Test and compare maps"."""
