"""CXXRTL: Yosys turns the bench into C++, which runs as a native program."""
