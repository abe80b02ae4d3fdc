"""The header that Vivado's reports share, and the stage of the design that they describe."""

import re

from xbench.api import Report

UNKNOWN, SYNTHESIZED, PLACED, ROUTED, OPTIMIZED_AFTER_ROUTING = range(5)


def field(report: Report, name: str) -> str | None:
    match = re.search(rf"^\| {name} *: *(.*\S)", report.text[:8000], re.MULTILINE)
    return match[1] if match else None


def version(report: Report) -> str | None:
    match = re.match(r"Vivado v\.?(\S+)", field(report, "Tool Version") or "")
    return match[1] if match else None


def stage(report: Report) -> int:
    if state := field(report, "Design State"):
        return _stage_named(state.lower())
    # Timing reports up to 2021.2 name no state, but their paths say where each delay is from.
    # Clock nets mislead: placement may route them, and out of context they stay estimates.
    net = r"net \(fo=\d+, (unplaced|estimated|routed)\)"
    nets = {match[1] for match in report.search_all(rf"/Q *\n +{net}") or report.search_all(net)}
    if nets - {"routed"}:
        return SYNTHESIZED if "unplaced" in nets else PLACED
    command = (field(report, "Command") or "").lower()
    if "postroute_physopt" in command:
        return OPTIMIZED_AFTER_ROUTING
    if nets or re.search(r"_routed\b|post_?route", command):
        return ROUTED
    return PLACED if "_placed" in command else UNKNOWN


def _stage_named(state: str) -> int:
    if "postroute" in state:
        return OPTIMIZED_AFTER_ROUTING
    if state in ("routed", "fully routed"):
        return ROUTED
    return PLACED if "place" in state or "routed" in state else SYNTHESIZED
