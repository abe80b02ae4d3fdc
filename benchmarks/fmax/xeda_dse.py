"""Runs in Xeda's environment, since its command line cannot take a list of variations."""

import logging
import sys
from pathlib import Path

from xeda.flow_runner.dse import Dse  # type: ignore[import-not-found]

if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO)
    workers, low, high = map(int, sys.argv[1:])
    search = Dse(
        "fmax_optimizer",
        {"init_freq_low": low, "init_freq_high": high},
        xeda_run_dir=Path("xeda").resolve(),
        max_workers=workers,
        variations={"seed": list(range(1, 9))},
    )
    # Nobody needs a bitstream here, and xbench writes none.
    best = search.run("nextpnr", design="design.toml", flow_settings={"textcfg": None})
    Path("best").write_text(str(best.results["Fmax"]))
