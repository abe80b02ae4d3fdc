"""Placement and routing with nextpnr, for ECP5 and iCE40."""
