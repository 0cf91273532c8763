"""Where `cues` was."""

from askgraph.english.lists import cues as cues
