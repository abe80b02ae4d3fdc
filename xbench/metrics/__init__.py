"""Everything that is derived from the records: throughput, ratios, ranks and spread."""
