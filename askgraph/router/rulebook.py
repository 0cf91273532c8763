"""Loads every rule. Importing a module of the grammar declares the rules in it."""

from importlib import import_module
from pkgutil import walk_packages

from askgraph.router import follow_ups, grammar
from askgraph.router.parser.rules import RULES


def load_rules() -> None:
    for package in (grammar, follow_ups):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    # Order breaks ties of cost, so it must not depend on what a program imported first.
    RULES.sort(key=lambda rule: rule.home)
