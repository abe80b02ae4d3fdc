"""Joins each variant's keys, files and settings. One bad variant does not stop the others."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..limits import MAX_SETTINGS_BYTES
from ..model.design import Design
from ..model.harness import STANDARD_SIZES, Harness, HarnessJob
from ..model.record import About
from ..model.settings import Settings
from ..model.variant import Variant
from ..registry import load_plugin, plugin_names
from ..text import display_path, read_text, unknown
from .config import Config
from .design import expand, stage_design
from .entries import Entry, read_entries
from .names import match_names, share_of
from .schema import Draft, Manifest, Name, Table
from .staging import Snapshots
from .targets import Layer, config_layers, flow_jobs, spell_target, target_names
from .validation import fold_keys, validate


@dataclass(frozen=True)
class Choices:
    """What the command line asks for."""

    variants: Sequence[str] = ()
    targets: Sequence[str] = ()
    simulator: str | None = None
    sizes: Sequence[int] = ()
    waveform: bool = False
    shard: tuple[int, int] | None = None
    trial: Table = field(default_factory=dict)


@dataclass(frozen=True)
class Loaded:
    variants: list[Variant]
    problems: list[str]
    """Why the other variants could not be read, each cause once."""


class _HarnessChoice(Settings):
    kind: Name
    simulator: Name | None = None


def load_variants(paths: Sequence[Path], config: Config, choices: Choices) -> Loaded:
    entries, problems = read_entries(paths, config)
    if not entries:
        return Loaded([], problems)
    chosen = match_names(choices.variants, [each.name for each in entries], lenient=bool(problems))
    layers = [*config_layers(config), *map(_layer, entries)]
    asked = [spell_target(name, layers) for name in choices.targets]
    targets: dict[str, list[str]] = {}
    for entry in (entry for entry in entries if entry.name in chosen):
        try:
            targets[entry.name] = asked or _default_targets(entry, config, layers)
        except InputError as error:
            problems.append(str(error))
    targets = share_of(targets, *choices.shard) if choices.shard else targets
    variants, snapshots = [], Snapshots()
    for entry in (entry for entry in entries if entry.name in targets):
        try:
            variants.append(_variant(entry, config, choices, targets[entry.name], snapshots))
        except InputError as error:
            problems.append(str(error))
    return Loaded(variants, list(dict.fromkeys(problems)))


def _default_targets(entry: Entry, config: Config, layers: Sequence[Layer]) -> list[str]:
    manifest, draft = entry.manifest, entry.draft
    where = f"{display_path(draft.file if manifest.default_targets else config.study_file)}: "
    names = manifest.default_targets or config.study.default_targets
    return [spell_target(name, layers, where) for name in names] or [load_plugin("targets").name]


def _layer(entry: Entry) -> Layer:
    manifest, draft = entry.manifest, entry.draft
    return Layer(manifest.targets, draft.file, draft.folder, manifest.frequency)


def _variant(
    entry: Entry,
    config: Config,
    choices: Choices,
    targets: Sequence[str],
    snapshots: Snapshots,
) -> Variant:
    if entry.problem:
        raise InputError(entry.problem)
    manifest, draft = entry.manifest, entry.draft
    where = f"{display_path(draft.file)}: "
    try:
        design, notes = stage_design(manifest, draft.folder, snapshots)
        documents = {
            path.name: read_text(path, MAX_SETTINGS_BYTES)
            for pattern in manifest.documents
            for path in expand(pattern, draft.folder)
        }
    except InputError as error:
        raise InputError(where + str(error).removeprefix(where)) from None
    layers = [*config_layers(config), _layer(entry)]
    # Tables of targets that are not chosen are checked too: a slip should not wait for its day.
    mentioned = [spell_target(name, layers, where) for name in manifest.targets]
    usable = [name for name in dict.fromkeys(targets) if name in target_names(layers)]
    notes += [f"It does not define the target {name}." for name in targets if name not in usable]
    harness, simulation = _simulation(manifest, draft, design, config, choices)
    jobs = {
        name: flow_jobs(design, name, layers, choices.trial if name in usable else None, simulation)
        for name in dict.fromkeys(usable + mentioned)
    }
    about = About(
        algorithm=manifest.algorithm or manifest.name,
        description=manifest.description,
        languages=tuple(design.languages),
        reference_design=manifest.reference_design,
        budget=config.study.budget | manifest.budget,
        documents=documents,
    )
    return Variant(
        name=manifest.name,
        design=design,
        about=about,
        harness=harness,
        simulation=simulation,
        builds=tuple(job for name in usable for job in jobs[name]),
        notes=(*draft.notes, *notes),
    )


def _simulation(
    manifest: Manifest, draft: Draft, design: Design, config: Config, choices: Choices
) -> tuple[str | None, HarnessJob | None]:
    if manifest.harness is None:
        return None, None
    table = fold_keys(manifest.harness, _HarnessChoice.model_fields)
    own = {key: table.pop(key) for key in _HarnessChoice.model_fields if key in table}
    choice = validate(_HarnessChoice, own, draft.file, "harness")
    kind = choice.kind.lower()
    where = f"{display_path(draft.file)}: [harness] "
    if kind not in plugin_names("harnesses"):
        raise InputError(where + unknown("kind", choice.kind, plugin_names("harnesses")))
    asked = choices.simulator or os.environ.get("XBENCH_SIMULATOR")
    simulator = (asked or choice.simulator or config.simulator or "").lower() or None
    if simulator and simulator not in plugin_names("simulators"):
        place = where if choice.simulator and not asked else ""
        raise InputError(place + unknown("simulator", simulator, plugin_names("simulators")))
    harness: Harness = load_plugin("harnesses", kind)
    settings = validate(
        harness.Options,
        table,
        draft.file,
        "harness",
        folder=draft.folder,
        sibling_keys=_HarnessChoice.model_fields,
    )
    return kind, HarnessJob(
        kind=kind,
        design=design,
        settings=settings,
        simulator=simulator,
        sizes=tuple(sorted({*STANDARD_SIZES, *choices.sizes})),
        waveform=choices.waveform,
    )
