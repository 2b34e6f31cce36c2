"""From an inventory and a stack of factors to a training set and its tests."""
