"""Says what limits a trial's critical path, on ECP5 and iCE40."""

import json
import re
from typing import Any

from pydantic import BaseModel

from xbench.engine.cache import Cache
from xbench.model.record import Record
from xbench_flows.nextpnr.clocks.reported import REPORT

_OUTPUTS = {"block RAM": r"DO[AB]\d+|RDATA_\d+", "DSP": r"P\d+|O_\d+"}
_CARRY_PINS = {"FCI", "FCO", "CIN", "COUT"}
_CARRY, _DEPTH, _WIRES = "carry chain", "logic depth", "fan-out or long wires"
_LIMITING_SHARE = 0.2
_DEEP = 5

LIMITS = (*_OUTPUTS, _CARRY, _DEPTH, _WIRES)
RULE = (
    "A path is limited by block RAM, DSP blocks or carry chains, whichever takes longest, if that "
    f"is at least {_LIMITING_SHARE:.0%} of its delay. Otherwise it is limited by logic depth if it "
    f"has {_DEEP} or more levels, and else by its wires. Cells that are joined directly, as in a "
    "carry chain or a wide multiplexer, are one level."
)


class CriticalPath(BaseModel):
    limit: str
    levels: int
    wire_share: float


def critical_path(record: Record, cache: Cache) -> CriticalPath | None:
    """From nextpnr's report, as the record's own rows do not tell wires from cells."""
    reports = [step.outputs[REPORT] for step in record.evidence if REPORT in step.outputs]
    if record.fault or not reports or not cache.holds(reports[-1]):
        return None
    paths = json.loads(cache.blob(reports[-1]).read())["critical_paths"]
    clocked = [path["path"] for path in paths if "<async>" not in (path["from"], path["to"])]
    return _classified(max(clocked, key=_ns)) if clocked else None


def _classified(segments: list[dict[str, Any]]) -> CriticalPath:
    wires = [each for each in segments if each["type"] == "routing" and not _is_carry(each)]
    cells = [each for each in segments if each["type"] != "routing"]
    blocks = {
        name: _ns([each for each in cells if re.fullmatch(pins, each["to"]["port"])])
        for name, pins in _OUTPUTS.items()
    } | {_CARRY: _ns(list(filter(_is_carry, segments)))}
    levels = max(sum(wire["delay"] > 0 for wire in wires) - 1, 0)
    limit = max(blocks, key=lambda name: blocks[name])
    if blocks[limit] < _LIMITING_SHARE * _ns(segments):
        limit = _DEPTH if levels >= _DEEP else _WIRES
    return CriticalPath(limit=limit, levels=levels, wire_share=_ns(wires) / _ns(segments))


def _is_carry(segment: dict[str, Any]) -> bool:
    return any(segment[end]["port"] in _CARRY_PINS for end in ("from", "to"))


def _ns(segments: list[dict[str, Any]]) -> float:
    return float(sum(segment["delay"] for segment in segments))
