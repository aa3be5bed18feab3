"""Everything that learns and ranks. It does no I/O, and takes the time as an argument."""
