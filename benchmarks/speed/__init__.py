"""The speed table: python -m benchmarks.speed DATA"""
