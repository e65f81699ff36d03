"""What the report and the explorer share: one look, a few helpers in JavaScript, and the making of a page."""

import base64
import hashlib
import re
from graphlib import TopologicalSorter

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

__all__ = ["render"]

_IMPORT = re.compile(r'^import [^;]*? from "[^"]*?(\w+)\.js";\n', re.MULTILINE)


def render(package: str, module: str, *, sound: bool = False, **values: object) -> str:
    """Fill in a package's ``static/page.html``, which gets its ``style``, its ``script`` and a ``policy``.

    The script is the JavaScript ``module`` and all that it imports, each after its own imports.
    The policy lets no other script run, and the page reach nothing outside itself but, with ``sound``, recordings
    that are where it is: on the same disk or server.
    """
    loader = ChoiceLoader([PackageLoader(package, "static"), PackageLoader("dialogcs.web", "static")])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )

    def source(name: str) -> str:
        return loader.get_source(environment, name)[0]

    imports: dict[str, list[str]] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        imports[name] = _IMPORT.findall(source(f"{name}.js"))
        waiting += [other for other in imports[name] if other not in imports]
    script = "\n".join(_IMPORT.sub("", source(f"{name}.js")) for name in TopologicalSorter(imports).static_order())
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data: blob:"
    if sound:
        policy += "; media-src 'self' file: blob:"
    style = source("theme.css") + source("page.css")
    page = environment.get_template("page.html")
    return page.render(script=Markup(script), style=Markup(style), policy=policy, **values) + "\n"
