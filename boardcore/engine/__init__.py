"""The engine. Its public names are exported by `boardcore` itself."""
