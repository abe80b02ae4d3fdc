"""Which variants a `--variant` option means."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..errors import InputError
from ..text import unknown


def match_names(wanted: Sequence[str], names: Sequence[str], *, lenient: bool = False) -> set[str]:
    """Each wanted word is a name, a glob, or a variant's own suffix. With none, all are meant."""
    chosen = set() if wanted else set(names)
    for word in wanted:
        matches = (
            [name for name in names if name == word]
            or [name for name in names if fnmatchcase(name.casefold(), word.casefold())]
            or [name for name in names if name.endswith(f"-{word}")]
        )
        if not matches and not lenient:
            raise InputError(unknown("variant", word, names))
        chosen.update(matches)
    return chosen
