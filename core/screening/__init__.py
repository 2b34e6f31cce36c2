"""Which factors repeat each other, and which matter."""
