"""Running a plan on the real engine, and making its input, without the command line."""

import asyncio
import csv
import io

from xbench.engine.cache import Cache
from xbench.engine.engine import Engine, Trace
from xbench.model.blob import Blob
from xbench.model.design import Design, Source

LANGUAGES = {"v": "verilog", "sv": "systemverilog", "vhd": "vhdl"}


def drive(plan, trace=None, **options):
    """The plan's value; its failure is raised."""

    async def main():
        async with Engine(Cache.default(), **{"jobs": 1, **options}) as engine:
            return await engine.drive(plan, trace or Trace("test"))

    return asyncio.run(main())


def design_of(top, files, **fields):
    """`design_of("top", {"top.v": "module top; endmodule"}, parameters=...)`"""
    sources = [
        Source(
            name=f"src/{name}",
            origin=f"rtl/{name}",
            language=LANGUAGES[name.rpartition(".")[2]],
            content=Blob.of(text),
        )
        for name, text in files.items()
    ]
    return Design(top=top, sources=sources, **fields)


def rows(csv_text):
    return list(csv.DictReader(io.StringIO(csv_text)))
