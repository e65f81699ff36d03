"""The sections of the report. Each module has a ``TITLE`` and a function ``blocks(report)``; a section that yields
no block is left out. An analysis's section is the module that has its name.

A module may also have ``method(study)``, which yields its sentences of the methods paragraph. The works that those
cite are in ``references.toml``.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from dialogcs.study import Study

__all__ = ["section_modules"]


def section_modules(study: Study) -> dict[str, ModuleType]:
    """The sections of the study's analyses by name, in the page's order."""
    names = [
        "answer",
        "rivals",
        "languages",
        *(analysis.name for analysis in study.analyses if analysis.name != "corpus"),
    ]
    if "speakers" in names:
        names.insert(names.index("speakers") + 1, "groups")
    names += ["choices", "people", "corpus", "methods"]
    return {name: import_module(f"{__name__}.{name}") for name in names if find_spec(f"{__name__}.{name}")}
