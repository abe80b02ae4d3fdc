"""One folder per toolchain."""
