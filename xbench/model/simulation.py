"""The contract of a simulator."""

from abc import ABC

from .tool import Tool

__all__ = ["Simulator"]


class Simulator(ABC):
    name: str
    tools: tuple[Tool, ...]
