"""The validation of models and maps: cross-validation, measures of skill and significance tests."""
