"""The keys of a nextpnr target's table."""

import re
import shlex
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat

from xbench.api import UserFile

from ..yosys.synthesis import SynthesisOptions


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_words(value: object) -> object:
    """Split as a shell would, since options are often copied from a Makefile."""
    texts = _as_list(value)
    if not isinstance(texts, list) or not all(type(text) in (str, int, float) for text in texts):
        return value
    return [word for text in texts for word in shlex.split(str(text))]


def _plain(words: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        # Anything else could end the command, in Yosys's script.
        if not re.fullmatch(r"[\w+=.,:/-]+", word, re.ASCII):
            raise ValueError(f"'{word}' is no option or value. Give only the command's options")
    return words


_Words = Annotated[tuple[str, ...], BeforeValidator(_as_words)]


class NextpnrOptions(SynthesisOptions):
    no_anneal: bool = False
    """Leave placing and routing to nextpnr alone, and the netlist to Yosys."""
    clock_mhz: dict[str, PositiveFloat] = Field(default_factory=dict)
    """The frequency at which each clock runs, by its net. A PLL's follows from its input's."""
    pin_mhz: PositiveFloat | None = None
    """The same for a clock pin of which nothing else is known. By default, `frequency`."""
    constraints: Annotated[tuple[UserFile, ...], BeforeValidator(_as_list)] = ()
    """The board's pin files. With them, the design is built on its pins."""
    synth_args: Annotated[_Words, AfterValidator(_plain)] = ()
    """Further options of Yosys's `synth_FAMILY` command."""
    nextpnr_args: _Words = ()
    """Further options of nextpnr."""
    packer_args: _Words = Field(default=(), exclude=True)
    """Further options of the program that writes the bitstream. They start no new series."""

    @property
    def synthesis(self) -> SynthesisOptions:
        """Those that go into the logic fingerprint, which must stay that of stored results."""
        return SynthesisOptions(**self.model_dump(include=set(SynthesisOptions.model_fields)))

    @property
    def beside_the_logic(self) -> list[str]:
        """What else moves the figures of one circuit; nothing for a plain target."""
        pins = (file.content.sha256 for file in self.constraints)
        return [*self.synth_args, *self.nextpnr_args, *pins]
