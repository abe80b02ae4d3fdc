"""Programs in the NIST C interfaces, on an emulated Cortex-M4 and on PicoRV32."""
