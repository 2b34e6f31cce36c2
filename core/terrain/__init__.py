"""The shape of the ground and the flow of water over it, on plain arrays."""
