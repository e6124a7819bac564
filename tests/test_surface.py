"""The public names: as recorded, as documented, and as they are when the code runs."""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import make_reference
import pytest
from public_names import MODULES, entries

import boardcore as bc

ROOT = Path(__file__).parents[1]
PUBLIC = [(module, entry) for module in MODULES for entry in entries(module)]
each_public_name = pytest.mark.parametrize(
    ("module", "entry"), PUBLIC, ids=[f"{module}.{entry.name}" for module, entry in PUBLIC]
)


def test_the_public_surface_is_the_recorded_one():
    assert (ROOT / "tests/surface.txt").read_text().splitlines() == make_reference.surface(), (
        "If the change is meant, describe it in CHANGELOG.md and run scripts/make_reference.py"
    )


def test_the_reference_has_every_public_module():
    pages = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/reference/*.md"))
    assert sorted(re.findall(r"^::: (\S+)", pages, re.MULTILINE)) == sorted(MODULES)


def test_every_public_name_says_what_it_is():
    assert [f"{module}.{entry.name}" for module, entry in PUBLIC if not entry.doc] == []


def test_so_does_every_member():
    """A constructor is described by its class."""
    members = [(module, e.name, m) for module, e in PUBLIC for m in e.members if m.name != e.name]
    assert [f"{module}.{name}.{m.name}" for module, name, m in members if not m.doc] == []


def test_the_top_level_has_nothing_else():
    extra = {name for name in vars(bc) if name[0] != "_"} - set(bc.__all__)
    assert all(inspect.ismodule(getattr(bc, name)) for name in extra)


def imported(module):
    try:
        return import_module(module)
    except bc.MissingExtra as error:
        pytest.skip(str(error))


def parameters(signature):
    """The keywords of a recorded signature, such as `play(seat, action, *, step=None)`."""
    arguments = ast.parse(f"def {signature}: ...").body[0].args
    return [argument.arg for argument in arguments.args + arguments.kwonlyargs]


def attributes(cls):
    """What our own code puts on a class, or on its instances as they are made."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("boardcore"):
            names |= set(vars(base))
            if inspect.isfunction(init := vars(base).get("__init__")):
                given = inspect.signature(init).parameters
                names |= set(re.findall(r"self\.(\w+)(?:: .*)? = ", inspect.getsource(init)))
                names -= set(given)  # an argument may be kept under its own name
    return {name for name in names if name[0] != "_"}


def test_no_class_has_an_attribute_by_accident():
    loaded = [(entry, getattr(imported(m), entry.name)) for m, entry in PUBLIC if "adapt" not in m]
    recorded = {cls: {m.name for m in e.members} for e, cls in loaded if inspect.isclass(cls)}
    accidents = {}
    for cls in recorded:
        if not issubclass(cls, bc.Game) or cls is bc.Game:
            foreign = [b for b in cls.__mro__ if not b.__module__.startswith("boardcore")]
            known = [recorded.get(base, ()) for base in cls.__mro__] + list(map(dir, foreign))
            accidents[cls.__name__] = attributes(cls).difference(*known)
    assert {name: found for name, found in accidents.items() if found} == {
        "Actions": {"count", "index"},  # those of a Sequence
        "Placements": {"count"},
    }


@each_public_name
def test_stubs_and_help_tell_the_truth(module, entry):
    value = getattr(imported(module), entry.name)
    methods = [
        (m, getattr(value, m.name))
        for m in entry.members
        if m.name != entry.name and "(" in m.signature
    ]
    for described, actual in methods + [(entry, value)] * ("(" in entry.signature):
        found = inspect.signature(actual).parameters.values()
        names = [p.name for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        assert names[names[:1] == ["self"] :] == parameters(described.signature), described.name
        summary = " ".join(
            (inspect.getdoc(actual) or "").replace("``", "`").split("\n\n")[0].split()
        )
        assert not described.doc or (summary and described.doc.startswith(summary)), described.name
