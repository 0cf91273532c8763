"""Graph operations for every engine: an edge list comes in, and networkx works out an `Explore`."""
