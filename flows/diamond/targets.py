"""The part of the published studies."""

from xbench.api import Target

ECP5 = Target(name="ecp5-diamond", flow="diamond", device="LFE5U-25F-6BG381C")
