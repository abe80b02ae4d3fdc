"""Unpacks GHDL 5 from the system's own package archive into a per-user folder, without root.

Run it as `python -m xbench_flows.ghdl.install`. It needs the standard library alone, so
`scripts/get-ghdl` works before xbench is installed.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

GOOD_MAJOR = 5

# The newer release's programs need its C library, so they start through its loader.
_LAUNCHER = """#!/bin/sh
root=$(dirname "$(readlink -f "$0")")/..
libraries=$root/usr/lib/x86_64-linux-gnu
GHDL_PREFIX=$root/{prefix}
export GHDL_PREFIX
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$root/{program}" "$@"
"""
_BY_HAND = (
    f"Install GHDL {GOOD_MAJOR} or later from https://github.com/ghdl/ghdl/releases, "
    "and put it on PATH."
)


class InstallError(Exception):
    """Printed as one message."""


@dataclass(frozen=True)
class Archive:
    suites: tuple[str, ...]
    """Releases that carry a good GHDL, in the order to try."""
    components: str
    keyring: Path


ARCHIVES = {
    "ubuntu": Archive(
        ("resolute", "questing"),
        "main universe",
        Path("/usr/share/keyrings/ubuntu-archive-keyring.gpg"),
    ),
    "debian": Archive(("trixie",), "main", Path("/usr/share/keyrings/debian-archive-keyring.gpg")),
}


def install_folder() -> Path:
    data = os.environ.get("XDG_DATA_HOME", "").strip() or Path.home() / ".local" / "share"
    return Path(data) / "xbench" / "ghdl"


def archive_of(system: Mapping[str, str]) -> Archive:
    """The archive of the distribution that `/etc/os-release` describes, or of its parent."""
    family = f"{system.get('ID', '')} {system.get('ID_LIKE', '')}".split()
    for name, archive in ARCHIVES.items():
        if name in family:
            return archive
    raise InstallError(f"this system is neither Debian nor Ubuntu. {_BY_HAND}")


def mirrors_of(system: Mapping[str, str], index_targets: str) -> list[str]:
    """The addresses that serve the system's own release, from lines of `URI SUITE COMPONENT`."""
    codenames = (system.get(f"{kind}_CODENAME") for kind in ("UBUNTU", "DEBIAN", "VERSION"))
    suites = {*codenames, "stable", "oldstable", "testing", "unstable", "sid"}
    rows = [line.split() for line in index_targets.splitlines()]
    found = [row for row in rows if len(row) == 3 and row[1] in suites and row[2] == "main"]
    # Vendors' repositories call their suite `stable` too, so a codename is the better sign.
    found.sort(key=lambda row: row[1] not in system.values())
    return list(dict.fromkeys(row[0] for row in found))


def _call(*argv: str | Path, cwd: Path | None = None) -> str:
    try:
        done = subprocess.run(
            argv,
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise InstallError(f"{argv[0]} does not start: {error.strerror}.") from None
    if done.returncode != 0:
        said = "\n".join((done.stderr or done.stdout).strip().splitlines()[-6:])
        raise InstallError(f"{Path(argv[0]).name} failed:\n{said}")
    return done.stdout


def _download(archive: Archive, mirror: str, suite: str, work: Path) -> list[Path]:
    """Apt keeps the system's proxy settings, but gets lists and a cache of its own."""
    for folder in ("lists/partial", "cache/archives/partial", "none", "debs"):
        (work / folder).mkdir(parents=True)
    (work / "status").touch()
    signed = f"[signed-by={archive.keyring}] " if archive.keyring.is_file() else ""
    (work / "sources.list").write_text(f"deb {signed}{mirror} {suite} {archive.components}\n")
    # The system's hooks would act on the system's own lists, which needs root.
    hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success", "Post-Invoke-Stats")
    (work / "apt.conf").write_text("".join(f"#clear APT::Update::{hook};\n" for hook in hooks))
    settings = {
        "Dir::Etc::SourceList": work / "sources.list",
        "Dir::Etc::SourceParts": work / "none",
        "Dir::Etc::Preferences": work / "status",
        "Dir::Etc::PreferencesParts": work / "none",
        "Dir::State::Lists": work / "lists",
        "Dir::State::Status": work / "status",
        "Dir::Cache": work / "cache",
        "APT::Default-Release": "",
        "APT::Update::Error-Mode": "any",
        "Acquire::Languages": "none",
        "Acquire::Retries": "3",
        "Acquire::IndexTargets::deb::DEP-11::DefaultEnabled": "false",
    }
    options = ["-c", str(work / "apt.conf"), *(f"-o{k}={v}" for k, v in settings.items())]
    _call("apt-get", *options, "update")
    depends = _call("apt-cache", *options, "depends", "ghdl-mcode")
    ada_runtime = re.findall(r"Depends: (libgnat\S*)", depends)
    packages = ["ghdl-mcode", "ghdl-common", "libc6", "libgcc-s1", "zlib1g", *ada_runtime]
    _call("apt-get", *options, "download", *packages, cwd=work / "debs")
    return sorted((work / "debs").glob("*.deb"))


def _unpack(packages: Sequence[Path], root: Path) -> None:
    for package in packages:
        _call("dpkg-deb", "--extract", package, root)
    programs = [path for path in sorted(root.glob("usr/**/ghdl-mcode")) if not path.is_symlink()]
    libraries = [path for path in sorted(root.glob("usr/lib/**/ieee/v08")) if "mcode" in path.parts]
    programs = [path for path in programs if path.is_file() and os.access(path, os.X_OK)]
    if not programs or not libraries:
        raise InstallError("the packages hold no GHDL program with its VHDL libraries.")
    launcher = root / "bin" / "ghdl"
    launcher.parent.mkdir(exist_ok=True)
    prefix = libraries[0].parent.parent.relative_to(root)
    launcher.write_text(_LAUNCHER.format(prefix=prefix, program=programs[0].relative_to(root)))
    launcher.chmod(0o755)


def _checked_version(launcher: Path) -> str:
    """The version of a GHDL that is new enough and finds its libraries."""
    version = re.search(r"GHDL ((\d+)\S*)", _call(launcher, "--version"))
    if not version or int(version[2]) < GOOD_MAJOR:
        raise InstallError(f"its GHDL is older than {GOOD_MAJOR}.")
    with tempfile.TemporaryDirectory() as scratch:
        probe = Path(scratch) / "probe.vhd"
        probe.write_text("library ieee; use ieee.numeric_std.all; entity probe is end;")
        _call(launcher, "-s", "--std=08", probe)
    return version[1]


def install(folder: Path) -> str:
    """Put GHDL in `folder`, whole or not at all, and return its version."""
    if platform.system() != "Linux" or platform.machine() != "x86_64":
        raise InstallError(f"this works on x86-64 Linux only. {_BY_HAND}")
    system = platform.freedesktop_os_release()
    archive = archive_of(system)
    listing = (
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI) $(RELEASE) $(COMPONENT)",
    )
    mirrors = mirrors_of(system, _call("apt-get", *listing))
    if not mirrors:
        raise InstallError(f"apt's sources name no archive of this system's release. {_BY_HAND}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    faults = []
    for mirror in mirrors:
        for suite in archive.suites:
            print(f"Fetching GHDL from the {suite} release...", file=sys.stderr, flush=True)
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".ghdl-") as scratch:
                root = Path(scratch) / "root"
                try:
                    _unpack(_download(archive, mirror, suite, Path(scratch) / "apt"), root)
                    version = _checked_version(root / "bin" / "ghdl")
                except InstallError as fault:
                    faults.append(f"{suite}: {fault}")
                    continue
                shutil.rmtree(folder, ignore_errors=True)
                root.rename(folder)
                return version
    raise InstallError("\n".join(["GHDL could not be fetched.", *faults, _BY_HAND]))


def main(argv: Sequence[str] | None = None) -> int:
    folder = install_folder()
    summary = f"Unpack GHDL {GOOD_MAJOR} into {folder}, where xbench finds it. Needs no root."
    argparse.ArgumentParser(description=summary).parse_args(argv)
    try:
        try:
            version = _checked_version(folder / "bin" / "ghdl")
        except InstallError:
            version = install(folder)
    except (InstallError, OSError) as fault:
        print(f"error: {fault}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        return 130
    print(f"GHDL {version} is in {folder}, where xbench finds it.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
