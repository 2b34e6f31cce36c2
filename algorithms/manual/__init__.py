"""The manual's window, and the Help buttons that open it."""
