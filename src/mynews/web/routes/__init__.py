"""A module for each group of pages. A route only calls the service and renders a template.

Routes are not async, so they run in worker threads and never block the event loop.
"""
