"""Turns an `async def` rule into plain functions: one to start it, and one for each `await`.

A real coroutine can be neither copied nor saved. So a rule never runs as one. Where it waits, its
function returns the place and the locals that are still needed, which are plain data.
"""
