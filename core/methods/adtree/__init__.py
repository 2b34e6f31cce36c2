"""The alternating decision tree, and four ensembles of it."""
