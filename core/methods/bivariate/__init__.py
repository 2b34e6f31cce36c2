"""Methods that weigh each class of each factor by itself."""
