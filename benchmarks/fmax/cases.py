"""The benchmark's designs. No trial of the held-out half may guide the search or its table."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

HALVES = ("tuning", "held-out")


@dataclass(frozen=True)
class Case:
    manifest: Path

    @property
    def name(self) -> str:
        return self.manifest.stem

    @property
    def kind(self) -> str:
        return self.manifest.parent.name


def cases_in(designs: Path, half: str) -> list[Case]:
    """A half of the `CLASS/NAME.toml` manifests, in the order of their names' hashes.

    In that order, the designs of each class go to the two halves in turn.
    """
    cases = sorted(map(Case, designs.glob("*/*.toml")), key=_hash)
    if len({case.name for case in cases}) < len(cases):
        raise SystemExit(f"{designs}: two classes have a design of the same name")
    return [
        case
        for index, case in enumerate(cases)
        if HALVES[sum(earlier.kind == case.kind for earlier in cases[:index]) % 2] == half
    ]


def _hash(case: Case) -> str:
    return hashlib.sha256(case.name.encode()).hexdigest()
