"""The charts and maps that several reports share."""
