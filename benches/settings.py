"""The options that the bundled games are timed with.

The Isle of Cats asks fewest questions with `anytime_windows="phases"`. Every benchmark uses that,
so that its figures can be set beside an earlier release's. One row times the printed rule too.
"""

import boardcore as bc


def options_for(name):
    return {"anytime_windows": "phases"} if name == "isle_of_cats" else {}


def bundled(name, players):
    return bc.load(name, players, **options_for(name))
