"""The parts that pages are made of. Each family of methods keeps its own in its folder."""
