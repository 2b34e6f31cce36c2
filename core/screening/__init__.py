"""The screening of factors, for collinearity and for importance."""
