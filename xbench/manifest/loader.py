"""From the paths on the command line to variants. One bad variant does not stop the others."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..limits import MAX_SETTINGS_BYTES, MAX_VARIANTS
from ..model.design import Design
from ..model.harness import STANDARD_SIZES, Harness, HarnessJob
from ..model.record import About
from ..model.settings import Settings
from ..model.variant import Variant
from ..registry import load_plugin, plugin_names
from ..text import display_path, missing_file, read_text, unknown
from .config import STUDY_FILE, Config
from .design import expand, stage_design
from .names import match_names, share_of
from .schema import Draft, Manifest, Name, Table
from .staging import Snapshots
from .targets import Layer, config_layers, flow_jobs, spell_target, target_names
from .validation import fold_keys, merge, read_toml, validate

MANIFEST_FILE = "design.toml"
BUNDLED_PREFIX = "bundled:"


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
    problems: list[str] = []
    entries: list[tuple[Manifest, Draft]] = []
    for path in _manifest_paths(paths, config):
        try:
            for draft in read_drafts(path):
                entries += _variants_of(draft, problems)
        except InputError as error:
            problems.append(str(error))
    _check_names(entries)
    entries = _select(entries, choices.variants, lenient=bool(problems))
    shared_layers = config_layers(config)
    every_layer = [*shared_layers, *(_layer(*entry) for entry in entries)]
    asked = [spell_target(name, every_layer) for name in choices.targets] if entries else []
    variants, snapshots = [], Snapshots()
    wanted = {
        manifest.name: asked or _default_targets(manifest, draft, config, every_layer)
        for manifest, draft in entries
    }
    wanted = share_of(wanted, *choices.shard) if choices.shard else wanted
    for manifest, draft in (entry for entry in entries if entry[0].name in wanted):
        try:
            targets = wanted[manifest.name]
            variants.append(_variant(manifest, draft, config, choices, targets, snapshots))
        except InputError as error:
            problems.append(str(error))
    return Loaded(variants, list(dict.fromkeys(problems)))


def read_drafts(path: Path) -> list[Draft]:
    if not path.exists():
        raise InputError(missing_file(path))
    path = _manifest_in(path)
    from ..readers.detect import read_drafts as read_foreign

    return read_foreign(path) or [Draft(read_toml(path), path, path.parent)]


def _manifest_paths(paths: Sequence[Path], config: Config) -> list[Path]:
    if not paths:
        folder = config.study_file.parent
        paths = [path for pattern in config.study.manifests for path in expand(pattern, folder)]
    if not paths:
        if not Path(MANIFEST_FILE).exists():
            raise InputError(
                f"there is no {MANIFEST_FILE} here, and no {STUDY_FILE} that lists manifests. "
                "Name a manifest, or draft one with 'xbench init'."
            )
        paths = [Path(MANIFEST_FILE)]
    paths = [_manifest_in(_bundled(path)) for path in paths]
    return list({os.path.realpath(path): path for path in paths}.values())


def _manifest_in(path: Path) -> Path:
    return path / MANIFEST_FILE if (path / MANIFEST_FILE).exists() else path


def _bundled(path: Path) -> Path:
    """`bundled:NAME` is a design that came with xbench, wherever that is installed."""
    if not str(path).startswith(BUNDLED_PREFIX):
        return path
    from importlib.resources import files

    name = str(path).removeprefix(BUNDLED_PREFIX)
    found = Path(str(files("xbench_designs"))).glob(f"*/{MANIFEST_FILE}")
    manifests = {manifest.parent.name: manifest for manifest in found}
    if name not in manifests:
        raise InputError(unknown("bundled design", name, manifests))
    return manifests[name]


def _variants_of(draft: Draft, problems: list[str]) -> Iterator[tuple[Manifest, Draft]]:
    table = fold_keys(draft.table, Manifest.model_fields)
    base = validate(Manifest, table, draft.file)
    if not base.variants:
        yield base, draft
    if len(base.variants) > MAX_VARIANTS:
        raise InputError(
            f"{display_path(draft.file)} has more variants than the limit of {MAX_VARIANTS:,}. "
            "Split the study."
        )
    for suffix, written in base.variants.items():
        own = fold_keys(written, Manifest.model_fields)
        # Either way of listing sources replaces the other.
        dropped = {"sources", "source_list"} if {"sources", "source_list"} & own.keys() else set()
        inherited = {key: table[key] for key in table.keys() - dropped - {"variants"}}
        merged = merge(inherited | {"name": f"{base.name}-{suffix}"}, own)
        try:
            manifest = validate(Manifest, merged, draft.file, f"variants.{suffix}")
            if manifest.variants:
                raise InputError(
                    f"{display_path(draft.file)}: [variants.{suffix}] has variants of its own. "
                    "List them all at the top level."
                )
            yield manifest, draft
        except InputError as error:
            problems.append(str(error))


def _check_names(entries: list[tuple[Manifest, Draft]]) -> None:
    files: dict[str, Path] = {}
    for manifest, draft in entries:
        if manifest.name in files:
            places = dict.fromkeys(map(display_path, (files[manifest.name], draft.file)))
            raise InputError(
                f"{' and '.join(places)}: two variants are named '{manifest.name}'. "
                "Give one another 'name'."
            )
        files[manifest.name] = draft.file


def _select(
    entries: list[tuple[Manifest, Draft]], wanted: Sequence[str], lenient: bool
) -> list[tuple[Manifest, Draft]]:
    chosen = match_names(wanted, [manifest.name for manifest, _ in entries], lenient=lenient)
    return [entry for entry in entries if entry[0].name in chosen]


def _default_targets(
    manifest: Manifest, draft: Draft, config: Config, layers: Sequence[Layer]
) -> list[str]:
    where = f"{display_path(draft.file if manifest.default_targets else config.study_file)}: "
    names = manifest.default_targets or config.study.default_targets
    return [spell_target(name, layers, where) for name in names] or [load_plugin("targets").name]


def _layer(manifest: Manifest, draft: Draft) -> Layer:
    return Layer(manifest.targets, draft.file, draft.folder, manifest.frequency)


def _variant(
    manifest: Manifest,
    draft: Draft,
    config: Config,
    choices: Choices,
    targets: Sequence[str],
    snapshots: Snapshots,
) -> Variant:
    if draft.error:
        raise InputError(draft.error)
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
    layers = [*config_layers(config), _layer(manifest, draft)]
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
        algorithm=manifest.algorithm or draft.table.get("name") or manifest.name,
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
