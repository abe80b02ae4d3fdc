"""How ranks move from one device to another."""

from collections.abc import Iterator

from ...metrics.ranking import rank_by_throughput
from .. import rankings
from ..drawing import subjects
from ..drawing.chart import Chart, PlotKind
from ..drawing.ranks import rank_chart
from ..view import View
from ..wording import case_name, platform_names


def _draw(view: View) -> Iterator[Chart]:
    names = platform_names(view.study.platforms)
    for case in subjects.main_cases(view, view.study.builds):
        columns = {
            names[platform]: ranked
            for platform, builds in view.study.fpga_platforms.items()
            if len(ranked := rank_by_throughput(builds, case, view.settings.area_limit)) > 1
        }
        if len(columns) > 1:
            yield rank_chart(
                view,
                ["ranks-by-device", case.workload],
                f"Ranks across devices: {case_name(case)}",
                "Each device and tool has a ranking of its own",
                columns,
                [*rankings.notes(view), rankings.GAPS],
            )


PLOT = PlotKind("Ranks across devices", 50, _draw)
