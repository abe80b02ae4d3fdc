"""What the manifest loader asks of the readers. They are imported only when a file needs them."""

from pathlib import Path

from ..manifest.schema import Draft, Manifest, Table
from ..manifest.staging import language_of
from ..manifest.validation import read_toml
from . import c_scheme

_HDL = ("verilog", "systemverilog", "vhdl")
_XEDA_TABLES = {"rtl", "design", "designs"}
_XEDA_KEYS = {"tb", "test", "dependencies", "flows", "flow", "lwc", "hdl", "language"}
_XEDA_KEYS |= {"clock_port", "clocks", "generics"}
_SHARED_KEYS = {"name", "description", "top", "sources", "clock", "parameters", "defines"}


def is_manifest(path: Path) -> bool:
    """A TOML file of ours, as against one of Xeda's, which may have the same flat keys."""
    if path.is_dir() or path.suffix.lower() != ".toml" or path.stem.lower().endswith(".xeda"):
        return False
    table: Table = {key.strip().lower(): value for key, value in read_toml(path).items()}
    if table.keys() & (Manifest.model_fields.keys() - _SHARED_KEYS):
        return True
    if table.keys() & _XEDA_TABLES:
        return False
    # In a design.toml, a stray key of Xeda's is a slip to report.
    flat_xeda = table.keys() & _XEDA_KEYS or isinstance(table.get("clock"), dict)
    return path.stem.lower() == "design" or not flat_xeda


def read_drafts(path: Path) -> list[Draft] | None:
    """The designs in a file or folder; None for an ordinary manifest."""
    if is_manifest(path):
        return None
    from .projects import read_projects

    if is_software(path):
        return [c_scheme.scheme_draft(path, path)]
    return [project.draft() for project in read_projects(path)]


def is_software(path: Path) -> bool:
    """A submission of HDL may bring its reference code along, and is still one of HDL."""
    if not c_scheme.implementations_in(path):
        return False
    return not any(language_of(file) in _HDL for file in path.rglob("*"))


def read_file_list(path: Path) -> Draft:
    """The sources, include folders and defines of a list that a manifest names."""
    from .completion import drop_testbenches, take_spares
    from .file_list import read_list

    project = read_list(path)
    take_spares(project)
    drop_testbenches(project)
    if project.parameters:
        names = ", ".join(project.parameters)
        project.notes.append(f"{path.name} sets {names}; only the manifest's parameters count.")
    project.parameters, project.top = {}, None
    # The standard goes with each file, as the manifest may list more of its own.
    return project.draft(standard_per_file=True)
