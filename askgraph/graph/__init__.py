"""Source to snapshot: readers, schema inference, the model file and the networkx graph."""
