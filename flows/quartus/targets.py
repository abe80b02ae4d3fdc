"""The part of the published studies, which count its logic elements."""

from xbench.api import Target

CYCLONE10 = Target(name="cyclone10", flow="quartus", device="10CL016YF484C6", area_metric="les")
