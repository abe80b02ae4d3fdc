"""The FIR filter against a convolution."""

import random
import subprocess
from pathlib import Path

import pytest

IDLE, SAMPLE, LOAD, RESET = 0, 1, 2, 4


@pytest.fixture
def simulate(root, need, tmp_path):
    def run(taps, width, stimulus):
        words = (f"{action << width | value % 2**width:x}\n" for action, value in stimulus)
        (tmp_path / "stimulus.hex").write_text("".join(words))
        settings = {"TAPS": taps, "WIDTH": width, "CYCLES": len(stimulus)}
        build = [need("iverilog"), "-g2005", "-o", "fir.vvp", Path(__file__).with_name("fir_tb.v")]
        build += [f"-Pfir_tb.{name}={value}" for name, value in settings.items()]
        subprocess.run([*build, *root.glob("designs/fir/rtl/*.v")], cwd=tmp_path, check=True)
        printed = subprocess.check_output([need("vvp"), "fir.vvp"], cwd=tmp_path)
        return [int(line) for line in printed.split()]

    return run


def convolve(coefficients, samples):
    return [
        sum(h * x for h, x in zip(coefficients, samples[n::-1], strict=False))
        for n in range(len(samples))
    ]


@pytest.mark.parametrize(("taps", "width"), [(4, 8), (8, 8), (1, 4), (5, 12)])
def test_filters_samples_that_come_with_gaps(simulate, taps, width):
    rng = random.Random(taps)
    values = range(-(2 ** (width - 1)), 2 ** (width - 1))
    stimulus, expected = [], []
    # The most negative coefficients and samples give the largest sum.
    for coefficients in rng.choices(values, k=taps), [values[0]] * taps:
        samples = rng.choices(values, k=100) + [values[0]] * taps + [values[-1]] * (taps + 1)
        stimulus += [(RESET, 0), *((LOAD, value) for value in coefficients)]
        for sample in samples:
            stimulus += [(IDLE, rng.choice(values))] * rng.randrange(3) + [(SAMPLE, sample)]
        expected += [0, *convolve(coefficients, samples)[:-1]]

    assert simulate(taps, width, stimulus) == expected
