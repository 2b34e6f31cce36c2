"""The exceptions that the core raises on purpose."""


class HeadscarpError(Exception):
    """A problem that the user can fix. Its message names the layer, the cause and the remedy."""


class BadValue(HeadscarpError, ValueError):
    """A setting or a table that cannot be used. Users of scikit-learn expect a `ValueError`."""


class Cancelled(Exception):
    """The user stopped the run."""
