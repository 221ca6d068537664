"""Scans a catalogue on a Dask cluster, into a folder of Parquet files. It needs the `cluster` extra."""

from earmark.cluster.driver import Summary, scan
from earmark.cluster.parts import load

__all__ = ["Summary", "load", "scan"]
