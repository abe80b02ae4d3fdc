"""Recognizes a model whose state changes only at the clock's rising edge, as most do.

One evaluation then makes a whole cycle, and nothing needs to know whether a register changed.
"""

import re

_EVALUATION = re.compile(r"::eval\(.*?^\treturn converged;", re.S | re.M)
_AT_THE_EDGE = re.compile(r"^\tif \(posedge_p_clock\) \{\n(?:\t\t.*\n)*\t\}\n", re.MULTILINE)
# Latches, asynchronous resets and other edges all leave one of these.
_CHANGES_STATE = re.compile(r"\.next\b|\.update\(|negedge_")
_REGISTER_COMMIT = re.compile(r"if \(([pi]_\w+)\.commit\(observer\)\) changed = true;")


def needs_only_rising_edges(model: str) -> bool:
    found = _EVALUATION.search(model)
    if not found or "prev_p_clock;" not in model or "/*input*/ wire<" in model:
        return False
    between_edges = _AT_THE_EDGE.sub("", found[0])
    return "converged = false" not in found[0] and not _CHANGES_STATE.search(between_edges)


def with_plain_commits(model: str) -> str:
    """Copy each register without comparing it, which is a branch that is hard to predict."""
    return _REGISTER_COMMIT.sub(r"\1.curr = \1.next;", model)
