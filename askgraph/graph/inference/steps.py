"""The steps that infer what the data means. Each states settings of the model, with evidence.

A step is a function of the draft and the merged model, in any module of this package:

    @step("columns")
    def find_weights(draft: Draft, model: InferredModel) -> None:
        ...
        model.state(table, column, "unit", "kg", "its name ends in kg")

Steps run once the kinds, keys, relations and names of the source's own tables are settled.
"""

from collections.abc import Callable
from importlib import import_module
from pkgutil import walk_packages
from typing import Literal, get_args

from askgraph.graph import inference
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.inferred import InferredModel

Step = Callable[[Draft, InferredModel], None]
Stage = Literal[
    "structure",  # adds types and columns to a copy of the data, so never runs on a live source
    "columns",  # what each column means
    "types",  # what a row is, and its defaults
    "definitions",  # measures, conditions and verbs
    "last",  # what builds on the definitions
]
STAGES: tuple[Stage, ...] = get_args(Stage)

_STEPS: dict[Stage, list[Step]] = {stage: [] for stage in STAGES}


def step(stage: Stage) -> Callable[[Step], Step]:
    """Within a stage, steps run in the order of their modules' names, and then as written.

    On a live source the staged rows may be a sample. A step whose claim needs every row must pass
    over the tables that `draft.is_sampled`.
    """

    def declare(function: Step) -> Step:
        _STEPS[stage].append(function)
        return function

    return declare


def run_steps(draft: Draft, model: InferredModel, stages: tuple[Stage, ...]) -> None:
    for module in walk_packages(inference.__path__, f"{inference.__name__}."):
        import_module(module.name)
    for stage in stages:
        for function in sorted(_STEPS[stage], key=lambda each: each.__module__):
            function(draft, model)
