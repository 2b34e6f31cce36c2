class HeadscarpError(Exception):
    """A problem that the user can fix. Its message names the layer, the cause and the remedy."""


class Cancelled(Exception):
    """The user stopped the run."""
