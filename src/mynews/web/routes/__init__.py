"""A module for each topic. A route calls use cases and fills in a template, and does no more.

Routes are plain functions, so they run in worker threads and never hold up the event loop.
"""
