"""The part of the published studies."""

from xbench.api import Target

ARTIX7 = Target(name="artix7", flow="vivado", device="xc7a12tcsg325-3")
