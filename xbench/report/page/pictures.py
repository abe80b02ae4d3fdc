"""What the page keeps of a chart, once its files are written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from ...model.record import Record
from ..drawing.chart import WIDTH, Chart

_PIXELS_PER_INCH = 100


class Spot(NamedTuple):
    """A marker's place, in the picture's pixels from its top left."""

    x: float
    y: float
    words: str
    source: Record


@dataclass(frozen=True)
class Picture:
    heading: str
    name: str
    formats: Sequence[str]
    description: str
    subjects: Sequence[str]
    """The words of its name, among them its device and workload."""
    width: int
    height: int
    spots: list[Spot]

    @classmethod
    def of(cls, chart: Chart, heading: str, name: str, formats: Sequence[str]) -> Self:
        width, height = round(WIDTH * _PIXELS_PER_INCH), round(chart.height * _PIXELS_PER_INCH)
        to_figure = chart.figure.transFigure.inverted()
        spots = []
        for axes, x, y, words, source in chart.points:
            across, up = to_figure.transform(axes.transData.transform((x, y)))
            spots.append(Spot(round(across * width, 1), round((1 - up) * height, 1), words, source))
        description = f"{chart.title}. {chart.subtitle}."
        return cls(heading, name, formats, description, chart.name, width, height, spots)
