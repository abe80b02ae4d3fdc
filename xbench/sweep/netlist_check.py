"""Runs the vectors on the winner's netlist, and strikes out a netlist that fails them."""

from datetime import UTC, datetime

from ..errors import XbenchError
from ..model.base import fingerprint
from ..model.flow import Trial
from ..model.harness import Harness
from ..model.outcome import Fault, Outcome
from ..model.plan import Plan
from ..model.record import Record
from ..registry import load_plugin
from ..runner.runner import Runner, trace_for
from .lane import NETLIST_MISMATCH, Lane

_SECTION = "netlist check"


def is_checked(lane: Lane, record: Record) -> bool:
    return record.verified and record.details.get(_SECTION) == _passed(lane)


async def check_winner(runner: Runner, lane: Lane) -> str | None:
    """Marks the winner as verified or as failed, or says in the lane why neither is known.

    Returns a warning where it failed.
    """
    winner = lane.best
    assert winner and winner.trial
    # If the source fails too, its netlist says nothing about the strategy.
    if not (await runner.simulate(lane.variant)).verified:
        lane.unchecked_because = "the design itself is not verified"
        return None
    trace = trace_for(lane.variant, f"{lane.job.target.name} netlist")
    trace.rank = -1
    try:
        outcome = await runner.engine.drive(_simulate_netlist(lane, winner.trial), trace)
    except XbenchError as error:
        outcome = Outcome(fault=Fault.of(error))
    fault = outcome.fault if outcome else None
    if outcome is None:
        lane.unchecked_because = f"{lane.flow.tool} gives no netlist to simulate"
    elif fault is None and outcome.verified:
        _amend(
            runner, lane, winner, verified=True, details=winner.details | {_SECTION: _passed(lane)}
        )
    elif fault is None or fault.exit_code != 1 or fault.status == "compile-error":
        lane.unchecked_because = fault.cause if fault else "the harness gave no verdict"
    else:
        return _strike_out(runner, lane, winner.trial, fault)
    return None


def _simulate_netlist(lane: Lane, trial: Trial) -> Plan[Outcome | None]:
    netlist = yield from lane.flow.netlist(lane.job_for(trial))
    if netlist is None or lane.variant.simulation is None:
        return None
    harness: Harness = load_plugin("harnesses", lane.variant.harness)
    job = lane.variant.simulation.model_copy(update={"design": netlist, "sizes": ()})
    return (yield from harness.plan(job))


def _strike_out(runner: Runner, lane: Lane, trial: Trial, found: Fault) -> str:
    cause = (
        f"the netlist of the strategy '{trial.strategy}' fails vectors that the source passes, "
        f"so its trials do not count: {found.cause}"
    )
    fault = Fault(status=NETLIST_MISMATCH, stage=_SECTION, cause=cause, log=found.log)
    for other, record in list(lane.records.items()):
        if other and not record.fault and _netlist(lane, other) == _netlist(lane, trial):
            _amend(runner, lane, record, verified=False, fault=fault)
    return cause


def _netlist(lane: Lane, trial: Trial) -> tuple[str, float | None]:
    return lane.strategy(trial).synthesis or trial.strategy, trial.frequency


def _amend(runner: Runner, lane: Lane, record: Record, **changes: object) -> None:
    """Records are never edited: a later one of the same trial takes the earlier one's place."""
    later = record.model_copy(update=changes | {"created": datetime.now(UTC).isoformat()})
    runner.store.add(later)
    lane.records[record.trial] = later


def _passed(lane: Lane) -> str:
    job = lane.variant.simulation
    vectors = fingerprint(lane.variant.harness, job and job.settings)[:12]
    return f"The synthesized netlist passed the vectors ({vectors})."
