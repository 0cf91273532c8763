"""Lets `python -m askgraph.cli` stand in for `askgraph`."""

from askgraph.cli.main import main

main()
