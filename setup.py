"""Compiles every Cython module; the rest of the packaging is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# No -march flag: a wheel must run on any processor of its architecture.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O2", "-g0"]
if sys.platform == "linux":
    FLAGS.append("-fno-plt")  # the engine is mostly calls into the interpreter

# This form of signature is the one that help() and inspect understand.
DIRECTIVES = {"language_level": 3, "embedsignature": True, "embedsignature.format": "clinic"}
# Without this, a None in place of a compiled object is a crash.
DIRECTIVES["nonecheck"] = True

GRID = Path("boardcore/grid")  # it has the header of bit operations

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[GRID.as_posix()],
        depends=[header.as_posix() for header in GRID.glob("*.h")],
        extra_compile_args=FLAGS,
    )
    for source in sorted(Path("boardcore").rglob("*.pyx"))
]

# After a pull that moves a module, its old build could still be imported, or end up in a wheel.
for root in (Path(), *Path("build").glob("lib*")):
    for built in (root / "boardcore").rglob("*"):
        source = built.relative_to(root).with_name(built.name.partition(".")[0] + ".pyx")
        if built.suffix in (".so", ".pyd") and not source.exists():
            built.unlink()

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython",
        compiler_directives=DIRECTIVES,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
