"""The real ASIC tools and library, and jobs for them."""

import re
import subprocess

import pytest

from support.plans import design_of, drive
from xbench.api import Blob, FlowJob, ToolSettings, Trial, UserFile, load_plugin
from xbench_flows.opensta.tool import OPENSTA, open_library

COUNTER = """module top (input clk, input rst, input step, output reg [7:0] count);
    always @(posedge clk) if (rst) count <= 0; else count <= count + step;
endmodule
"""


@pytest.fixture(scope="session")
def osu(need):
    """The path of the open library."""
    return need("the OSU library (scripts/get-asic-tools)", found=open_library() or False)


@pytest.fixture(scope="session")
def sta(need, osu):
    """`sta(folder, script)`: what OpenSTA prints."""
    found = need("OpenSTA (scripts/get-asic-tools)", found=OPENSTA.find(ToolSettings()) or False)

    def call(folder, script):
        (folder / "by-hand.tcl").write_text(script)
        argv = [*found.argv, "-no_init", "-no_splash", "-exit", "by-hand.tcl"]
        said = subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=True).stdout
        assert "Error" not in said, said
        return said

    return call


def library_file(text, name="cells.lib"):
    return UserFile(origin=name, content=Blob.of(text))


def without_cells(text, *names):
    for name in names:
        text, removed = re.subn(rf"(?ms)^cell \({name}\) \{{.*?^\}}", "", text)
        assert removed
    return text


def job_of(target, design, corner, trial=None, **options):
    """`design` may be the Verilog of a module `top`."""
    target = load_plugin("targets", target).model_copy(update={"corner": corner})
    flow = load_plugin("flows", target.flow)
    job = FlowJob(
        design=design_of("top", {"top.v": design}) if isinstance(design, str) else design,
        target=target,
        options=flow.Options(**options),
        trial=Trial(**trial or {}),
    )
    return flow, job.model_copy(update={"trial": flow.check(job)})


def mapped_once(design=COUNTER, **options):
    """The open flow and its job, with one recipe instead of all."""
    return job_of("asic", design, "high-speed", {"strategy": "choices"}, **options)


def outcome_of(flow_and_job):
    flow, job = flow_and_job
    return drive(flow.plan(job))


def total_power(report):
    """Internal, switching, leakage and total, in mW, of each table that OpenSTA printed."""
    rows = re.findall(r"(?m)^Total +(\S+) +(\S+) +(\S+) +(\S+)", report)
    return [[1000 * float(watts) for watts in row] for row in rows]
