"""Finds tables, plots and import forms: each is one module of its package."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def members(package: str, name: str) -> list[Any]:
    """The object called `name` in each module of the package."""
    modules = iter_modules(import_module(package).__path__, f"{package}.")
    return [getattr(import_module(module.name), name) for module in modules]
