"""Synopsys Design Compiler: its reports."""
