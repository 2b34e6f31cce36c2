"""Where things lie: coordinate reference systems, grids, and shapes on a grid."""
