"""A third-party flow whose tool is the shell, so that a test can make it misbehave.

Its one figure is the size of the sources. It is registered only where this folder is on the path.
"""

import os

from xbench import api


def find(settings):
    version = os.environ.get("SHELL_FLOW_VERSION", "1")
    found = api.find_program(settings, "sh")
    return found.model_copy(update={"version": version}) if found and version != "none" else None


SHELL = api.Tool(name="sh", find=find, hint="Install a shell.")


class Options(api.Settings):
    script: str = ""


class ShellFlow(api.Flow):
    tool = "sh"
    tools = (SHELL,)
    Options = Options

    def plan(self, job):
        result = yield from api.run(
            api.Step(
                name="measure",
                tool=SHELL,
                args=("run.sh",),
                inputs={
                    **job.design.inputs,
                    "run.sh": api.Blob.of(f"{job.options.script}\ncat src/* | wc -c > size.txt\n"),
                },
                env={
                    "SEED": str(job.trial.seed),
                    **{k: str(v) for k, v in job.design.parameters.items()},
                },
                outputs=("size.txt",),
            )
        )
        return api.Outcome(metrics={"luts": result.report("size.txt").figure(r"(\d+)")})


FLOW = ShellFlow()
TARGET = api.Target(name="shell", flow="shell", device="none")
