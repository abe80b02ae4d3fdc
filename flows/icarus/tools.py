"""How Icarus's compiler and its runtime are found."""

from xbench.api import Installation, Tool, ToolSettings, find_program

_HINT = "Install Icarus Verilog, for example with `apt install iverilog`."


def _tool(name: str) -> Tool:
    def find(settings: ToolSettings) -> Installation | None:
        return find_program(settings, name)

    return Tool(
        name=name, find=find, hint=_HINT, version_args=("-V",), version_pattern=r"version (\d\S*)"
    )


IVERILOG = _tool("iverilog")
VVP = _tool("vvp")
