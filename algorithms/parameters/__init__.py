"""The parameters of the dialogs."""
