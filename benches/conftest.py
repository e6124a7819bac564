"""Ends a run with one table: each figure, beside a baseline that was measured in the same run.

Times are each benchmark's best round, the least disturbed by whatever else the machine does.
"""

from rich import box
from rich.console import Console
from rich.table import Table

ISLE, SERENGETI = "isle_of_cats", "wild_serengeti"
SAME_GAMES = {"four_in_a_row": "Connect Four", "hex": "Hex", "tic_tac_toe": "tic-tac-toe"}
DOMINOES = "clone_baseline"
IN_TURNS = None  # our benchmark times the baseline too, and keeps its seconds as "baseline"

# Work, our benchmark, the baseline's name and benchmark, and the ratio to reach.
RATIOS = [
    ("Count placements, 120 boats", "placements", "Python integers", "placements_baseline", 15),
    ("Count hex placements", "hex_placements", "Python integers", "hex_placements_baseline", 15),
    ("Placements with AVX2, 20 x 20", "wide_vectors[20]", "without", IN_TURNS, None),
    ("Placements with AVX2, 64 x 64", "wide_vectors[64]", "without", IN_TURNS, None),
    ("Connected components", "components", "Python integers", "components_baseline", 15),
    ("168 patterns on 50 maps", "patterns", "Python matcher", "patterns_baseline", 30),
    ("Score placements, 120 boats", "scores", "a loop over sets", "scores_baseline", 8),
    ("List pentomino tilings, 6 x 10", "tiling[list_6x10]", "xcover", IN_TURNS, 60),
    ("Count them", "tiling[count_6x10]", "xcover", IN_TURNS, 150),
    ("Count them", "tiling[count_6x10_reduced]", "xcover with symmetry", IN_TURNS, None),
    ("Count those of 5 x 12", "tiling[count_5x12]", "xcover", IN_TURNS, 150),
    ("Count those of an irregular board", "tiling[count_irregular]", "xcover", IN_TURNS, 50),
    ("Count tilings on two threads", "tiling_on_two_threads", "one thread", IN_TURNS, 1.7),
    ("Deal a fleet after 30 shots", "fleet", "drawing until one fits", "fleet_baseline", None),
    ("Connectivity, 50 places", "connectivity", "networkx", "connectivity_baseline", 20),
    *(
        (f"{work}, {title}", f"{test}[{name}]", "OpenSpiel's C++", IN_TURNS, reaches.get(name))
        for work, test, reaches in (
            ("Random games", "random_games", {}),
            ("Search", "first_move", {"four_in_a_row": 0.3, "hex": 0.4}),
        )
        for name, title in SAME_GAMES.items()
    ),
    *(
        (f"Random games, {title}", f"games_beside_release[{name}]", "release 1.1.0", IN_TURNS, 0.95)
        for name, title in ((ISLE, "Isle of Cats"), (SERENGETI, "Serengeti"))
    ),
    ("Random games, Isle of Cats, always", "games_by_the_printed_rule", "phases", IN_TURNS, None),
    ("Buying money, in CPU time", "buying_money", "pyminion", IN_TURNS, 2),
    ("Random games, settlers", "settlers", "Catanatron", IN_TURNS, 2),
    ("Random games, Hearts", "hearts", "OpenSpiel's C++", IN_TURNS, 0.7),
    ("Random games, Fireworks", "fireworks", "OpenSpiel's Hanabi", IN_TURNS, 0.4),
    ("Search, corners", "beside_release[corners]", "release 1.1.0", IN_TURNS, 0.95),
    ("Search, Connect Four", "beside_release[four_in_a_row]", "release 1.1.0", IN_TURNS, 0.95),
    ("Playout, Isle of Cats", f"playout[{ISLE}]", "the Python loop", IN_TURNS, 1.25),
    ("Playout, Serengeti", f"playout[{SERENGETI}]", "the Python loop", IN_TURNS, 1.25),
    ("Playout, Connect Four", "playout[four_in_a_row]", "the Python loop", IN_TURNS, 1.5),
    ("Clone, Isle of Cats", f"clone[{ISLE}]", "dominoes clone", DOMINOES, 20),
    ("Clone, Serengeti", f"clone[{SERENGETI}]", "dominoes clone", DOMINOES, 20),
    ("Resample, Isle of Cats", f"resample[{ISLE}]", "dominoes clone", DOMINOES, 2),
    ("Resample, Serengeti", f"resample[{SERENGETI}]", "dominoes clone", DOMINOES, 2),
    *(
        (f"{work}, {title}", f"{test}[{name}]", beside, IN_TURNS, reach)
        for name, title in ((ISLE, "Isle of Cats"), (SERENGETI, "Serengeti"))
        for work, test, beside, reach in (
            ("Batch", "batch_beside_release", "1.1.0's Batch", 1.5),
            ("Batch", "batch_beside_pettingzoo", "our PettingZoo", 1),
            ("PettingZoo", "pettingzoo_beside_release", "1.1.0's PettingZoo", 0.95),
            ("Batch", "batch_beside_hanabi", "OpenSpiel's Hanabi", None),
            ("Batch on two processes", "batch_on_two_processes", "one process", 1.7),
        )
    ),
    ("The kit, on a long game", "kit", "four games a quarter as long", IN_TURNS, 0.9),
    ("Two workers", "workers", "one worker", "workers_baseline", 1.8),
    ("A report on two workers", "report", "one worker", "report_baseline", None),
]


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def figure(bench):
    rates = [
        f"{rate:,.{2 if rate < 10 else 0}f} {unit}/s"
        for unit in ("games", "decisions", "iterations")
        if (rate := bench.extra_info.get(unit, 0) / bench.stats.min)
    ]
    return ", ".join(rates) or duration(bench.stats.min)


def verdict(goal, met):
    return f"{goal}{'' if met else ' SHORT'}"


def rows(benches):
    for work, ours, beside, theirs, reach in RATIOS:
        if ours in benches and (theirs is IN_TURNS or theirs in benches):
            seconds = benches[ours].extra_info.get("baseline") or benches[theirs].stats.min
            ratio = seconds / benches[ours].stats.min
            goal = verdict(f"{reach}x", ratio >= reach) if reach else ""
            baseline = f"{beside}: {figure(benches[theirs]) if theirs else duration(seconds)}"
            yield work, figure(benches[ours]), baseline, f"{ratio:.3g}x", goal
    if {"placements_20x20", "placements_64x64"} <= benches.keys():
        small, large = benches["placements_20x20"], benches["placements_64x64"]
        growth = large.stats.min / small.stats.min
        goal = verdict("under 10.24x", growth <= 10.24)
        yield (
            "Placement time, 64 x 64",
            figure(large),
            f"20 x 20: {figure(small)}",
            f"{growth:.3g}x",
            goal,
        )
    in_ratios = {row[1] for row in RATIOS}
    for name, bench in benches.items():
        info = bench.extra_info
        if "says" in info:
            yield name, info["says"], "", "", ""
        elif "bytes" in info:
            goal = verdict("under 10 kB", info["bytes"] < 10_000)
            yield f"{name}, memory", f"{info['bytes'] / 1000:.1f} kB", "", "", goal
        elif "seconds" in info:
            yield (
                name,
                duration(info["seconds"]),
                "",
                "",
                verdict("under 150 ms", info["seconds"] < 0.15),
            )
        elif "growth" in info:
            work, goal = (
                f"Memory over {info['played']:,} {info.get('unit', 'games')}",
                verdict("flat", info["growth"] < 2**20),
            )
            yield work, f"{info['growth'] / 1000:+,.0f} kB", "", "", goal
        elif name not in in_ratios and "baseline" not in name and "placements" not in name:
            yield name, figure(bench), "", "", ""


def pytest_unconfigure(config):
    session = getattr(config, "_benchmarksession", None)
    timed = [bench for bench in session.benchmarks if bench] if session else []
    benches = {bench.name.removeprefix("test_"): bench for bench in timed}
    if not benches:
        return
    console = Console(markup=False, highlight=False, width=160)
    console.print('The Isle of Cats has anytime_windows="phases", unless a row says otherwise.')
    for name, bench in benches.items():
        if "signature" in bench.extra_info:
            console.print(f"signature of {name}: {bench.extra_info['signature']}")
    table = Table("Work", "boardcore", "Beside", "Ratio", "Reach", box=box.MARKDOWN)
    for row in rows(benches):
        table.add_row(*row)
    console.print(table)
