from xbench.api import Target

ASIC = Target(name="asic", flow="opensta", device="a Liberty library", area_metric="area_um2")
