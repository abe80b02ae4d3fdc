"""The public Python interface: what plugins and notebooks may import."""

# ruff: noqa: F401
# mypy: implicit-reexport
from . import __version__ as VERSION
from .engine.cache import Cache
from .engine.executor import Announce, Call, ClusterKind, Completed, Executor
from .engine.local import LocalExecutor
from .engine.process import Stopped
from .engine.workshop import Workshop
from .errors import DesignFailure, Failure, InputError, ReportError, ToolFailure, XbenchError
from .frames import load_table, load_tables
from .limits import MAX_FILE_BYTES
from .model.base import Frozen, fingerprint
from .model.blob import Blob
from .model.design import Design, Expression, ParameterValue, Source
from .model.elaboration import *  # noqa: F403
from .model.flow import STOCK, Flow, FlowJob, Target, Trial
from .model.harness import STANDARD_SIZES, Harness, HarnessJob
from .model.outcome import Basis, Fault, Outcome, Timing
from .model.parser import *  # noqa: F403
from .model.plan import Plan, attempt, installed, run, together
from .model.record import Goal, Record
from .model.report import Citation, Figure, Report
from .model.search import *  # noqa: F403
from .model.settings import Settings, UserFile, resolve_path
from .model.simulation import *  # noqa: F403
from .model.step import Step, StepResult, expect_success, log_tail
from .model.templates import Templates
from .model.tool import Installation, Tool, ToolSettings, WarmUp, built_program, find_program
from .model.traces import *  # noqa: F403
from .readers.outline import *  # noqa: F403
from .registry import load_plugin, plugin_names
from .text import (
    decode_text,
    did_you_mean,
    display_path,
    missing_file,
    read_bytes,
    read_text,
    unknown,
)
from .units import parse_duration
