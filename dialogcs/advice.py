"""The library's advice in the command line's terms."""

import ast
import re
import shlex

_ARGUMENT = re.compile(r"`([a-z][a-z_]*)=([^`]*)`")

# The arguments whose flag has another name.
_FLAGS = {"check": "language-check", "word_lists": "word-list", "samples": "sample", "treebanks": "treebank"}


def as_flags(text: str) -> str:
    """Rewrite the Python arguments that a message names in backticks as flags.

    Args:
        text: An error, a warning or a note of the library.

    Returns:
        The same text for someone at the command line.

    Example:
        >>> as_flags('Give `tag_field=`, `languages="hin,eng"` or `dyads_only=True`.')
        'Give --tag-field, --languages hin,eng or --dyads-only.'
        >>> as_flags('Name it: `columns={"text": "What was said"}`')
        "Name it: --columns 'text=What was said'"
    """
    return _ARGUMENT.sub(_flag, text).replace("`script_lines`", "`dialogcs inspect --lines`")


def _flag(argument: re.Match[str]) -> str:
    name, written = argument.groups()
    flag = _FLAGS.get(name, name.replace("_", "-"))
    if written in ("", "True"):
        return f"--{flag}"
    if written == "False":
        return f"--no-{flag}"
    try:
        value = ast.literal_eval(written)
    except (ValueError, SyntaxError):  # A placeholder, such as NAME.
        return f"--{flag} {written}"
    if isinstance(value, dict):
        value = [f"{key}={'' if meaning is None else meaning}" for key, meaning in value.items()]
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    return f"--{flag} {shlex.quote(str(value))}"
