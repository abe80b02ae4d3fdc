"""The contract of a harness: from a design to a verdict and cycle counts."""

from abc import ABC, abstractmethod

from pydantic import SerializeAsAny

from ..errors import InputError
from .base import Frozen
from .design import Design
from .outcome import Outcome
from .plan import Plan
from .settings import Settings
from .tool import Tool
from .traces import Traces

STANDARD_SIZES = (16, 64, 1536)


class HarnessJob(Frozen):
    kind: str = ""
    design: Design
    settings: SerializeAsAny[Settings]
    """An instance of the harness's `Options`."""
    simulator: str | None = None
    """None: the harness's own choice."""
    sizes: tuple[int, ...] = STANDARD_SIZES
    """Message sizes to time, in bytes. With none, only the verdict is wanted."""
    waveform: bool = False
    """Attach a waveform of the failing message."""


class Harness(ABC):
    Options: type[Settings]
    """Its keys in the `[harness]` table, besides `kind` and `simulator`."""
    tools: tuple[Tool, ...] = ()
    """Those that it may use besides the simulator's and the elaborator's."""
    drives_converted_vhdl: bool = True
    """It simulates the elaborator's Verilog, so its verdict also vouches for that conversion."""

    @abstractmethod
    def plan(self, job: HarnessJob) -> Plan[Outcome]: ...

    def traces(self, job: HarnessJob) -> Plan[tuple[Outcome, Traces | None]]:
        """The outcome of `plan`, with what the design's pins did, where the harness can tell."""
        return (yield from self.plan(job)), None

    def vectors(self, job: HarnessJob, seed: int | None = None) -> Plan[Outcome]:
        """Fresh test vectors, as the outcome's attachments. Without `seed`, the settings' own."""
        raise InputError("this kind of harness makes no vectors.")
