"""The pipeline: candidates -> features -> scorer -> rerank -> explain. See `pipeline.py`."""
