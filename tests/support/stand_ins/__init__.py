"""Stand-ins for Vivado, Quartus and Diamond, and made-up reports in those tools' layouts."""

import re
import secrets
import shlex
from pathlib import Path

from support.plans import design_of, drive
from xbench.api import Blob, FlowJob, Report, Trial, UserFile, load_plugin

HERE = Path(__file__).parent
PROGRAMS = {"vivado": "vivado", "quartus": "quartus_sh", "diamond": "diamondc"}
TARGETS = {"vivado": "artix7", "quartus": "cyclone10", "diamond": "ecp5-diamond"}

COUNTER = """module top #(parameter WIDTH = 4) (input wire clk, output reg [WIDTH-1:0] q);
    always @(posedge clk) q <= q + 1;
endmodule
"""


class StandIns:
    """Programs in a folder of their own, which only this test's environment leads to."""

    def __init__(self, folder, tclsh, patch):
        self.folder, self._patch = folder, patch
        self._journal = folder / "journal"
        folder.mkdir()
        for tool, program in PROGRAMS.items():
            script = shlex.join([tclsh, str(HERE / f"{tool}.tcl")])
            (folder / program).write_text(f'#!/bin/sh\nexec {script} "$@"\n')
            (folder / program).chmod(0o755)
        patch.setenv("PATH", str(folder), prepend=":")
        patch.setenv("STAND_IN_JOURNAL", str(self._journal))
        self.behave()

    def behave(self, *faults, same_version=False):
        self._journal.write_text("")
        self._patch.setenv("STAND_IN_FAULTS", " ".join(faults))
        if not same_version:
            self._patch.setenv("STAND_IN_MARK", secrets.token_hex(6))

    def calls(self, *start):
        """The commands that began with these words, as the tool received them."""
        lines = self._journal.read_text().splitlines()
        calls = ([bytes.fromhex(word).decode() for word in line.split(",")] for line in lines)
        return [call for call in calls if call[: len(start)] == list(start)]

    def content(self, name):
        return self.calls("content", name)[-1][2]


def made_up(*templates, **given):
    """`made_up("quartus_fit", ffs=3)`: a report with these values, and the defaults elsewhere."""
    lines = (HERE / "reports/defaults.txt").read_text().splitlines()
    filled = dict(line.partition(" ")[::2] for line in lines) | given
    text = "".join((HERE / f"reports/{name}.txt").read_text() for name in templates)
    return re.sub(r"@([a-z_]+)@", lambda match: str(filled[match[1]]), text)


def build(tool, design=None, trial=None, device=None, **options):
    """The outcome of the tool's flow on the real engine; its failure is raised."""
    flow, target = load_plugin("flows", tool), load_plugin("targets", TARGETS[tool])
    job = FlowJob(
        design=design or design_of("top", {"top.v": COUNTER}),
        target=target.model_copy(update={"device": device or target.device}),
        options=flow.Options(**options),
        trial=Trial(**trial or {}),
    )
    return drive(flow.plan(job.model_copy(update={"trial": flow.check(job)})))


def read(tool, **texts):
    """The parser's reading of files with these texts."""
    parser = load_plugin("parsers", tool)
    reports = [Report(name, text) for name, text in texts.items()]
    assert all(map(parser.recognises, reports))
    return parser.read(reports)


def values(findings):
    return {name: figure.value for name, figure in findings.metrics.items()}


def own_file(name, text):
    return UserFile(origin=name, content=Blob.of(text))
