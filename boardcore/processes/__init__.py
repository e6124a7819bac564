"""Other processes: the one kind of worker, and how the caller's own objects reach it."""
