from xbench.api import Target

ASIC = Target(name="asic-dc", flow="dc", device="a Liberty library", area_metric="area_um2")
