"""PolyGobble beside its peers, on the same events in one run. See docs/benchmarks.md."""
