"""Editions for lone readers, simulated on labelled streams of real feeds."""
