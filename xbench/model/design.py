"""A design as tools see it: a snapshot of its files under short relative names."""

import re
from typing import Literal

from pydantic import Field

from .base import Frozen, fingerprint
from .blob import Blob

Language = Literal["verilog", "systemverilog", "vhdl", "include", "data"]


class Expression(Frozen):
    """A parameter value that reaches the HDL unquoted, such as `8'hFF` or `pkg::FAST`."""

    expression: str


ParameterValue = bool | int | float | str | Expression


class Source(Frozen):
    name: str
    """Its path inside a step's folder. For HDL: `src/`, then letters, digits and `._-` only."""
    origin: str
    """The user's own path, for messages."""
    language: Language
    content: Blob
    library: str = "work"
    standard: Literal["93", "2008"] | None = None
    """The VHDL standard, where the user gave one."""


class Design(Frozen):
    """Includes and memory files are named from the step's folder: search `.` for includes."""

    top: str
    sources: tuple[Source, ...]
    """The files to compile, in order."""
    support: tuple[Source, ...] = ()
    """Includes and memory files."""
    parameters: dict[str, ParameterValue] = Field(default_factory=dict)
    defines: dict[str, str] = Field(default_factory=dict)
    """Macro bodies, verbatim; empty for a bare define."""
    clock: str | None = None
    """None: the top's only clock."""

    @property
    def files(self) -> tuple[Source, ...]:
        return self.sources + self.support

    @property
    def inputs(self) -> dict[str, Blob]:
        """Every file, as a step's inputs."""
        return {file.name: file.content for file in self.files}

    @property
    def languages(self) -> list[str]:
        return sorted({source.language for source in self.sources})

    @property
    def digest(self) -> str:
        """Names the circuit: cycles meet an Fmax only where this is the same."""
        files = [file.model_dump(mode="json", exclude={"origin"}) for file in self.files]
        return fingerprint(self.top, files, self.parameters, self.defines)[:16]

    def with_user_paths(self, text: str) -> str:
        """A tool's words, with each staged name replaced by the user's own path."""
        origins = {file.name: file.origin for file in self.files}
        if not origins:
            return text
        names = "|".join(map(re.escape, sorted(origins, key=len, reverse=True)))
        staged = rf"(?<![\w./-])(?:\./)*({names})(?![\w/-]|\.\w)"
        return re.sub(staged, lambda match: origins[match[1]], text)
