"""The contract of a report parser."""

__all__: list[str] = []
