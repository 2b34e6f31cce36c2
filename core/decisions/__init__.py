"""The zones made from a map of classes, and the exposure of what stands in or below them."""
