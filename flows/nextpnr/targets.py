"""The built-in targets of the open flow."""

from xbench.api import Target

ECP5 = Target(name="ecp5", flow="nextpnr-ecp5", device="LFE5U-25F-6BG381C")
ICE40 = Target(name="ice40", flow="nextpnr-ice40", device="iCE40HX8K-CT256")
