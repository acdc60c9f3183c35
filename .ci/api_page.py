"""The site's API page, from the package's top-level modules: those that the manual imports."""

import inspect
import pkgutil
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

import capsrepro


def public_modules() -> list[ModuleType]:
    """The package itself, then each top-level module that lists public names."""
    names = sorted(found.name for found in pkgutil.iter_modules(capsrepro.__path__))
    modules = [import_module(f"capsrepro.{name}") for name in names if not name.startswith("_")]
    return [capsrepro, *(module for module in modules if getattr(module, "__all__", None))]


def call(name: str, function: Callable) -> str:
    """`name` with the arguments of `function`, a line each if they are many."""
    try:
        signature = inspect.signature(function, eval_str=True)
    except (NameError, ValueError):  # an annotation for type checkers alone, or an exception class
        signature = inspect.signature(function.__init__ if inspect.isclass(function) else function)
    if inspect.isclass(function):
        signature = signature.replace(return_annotation=signature.empty)
    arguments = [p for p in signature.parameters.values() if p.name not in ("self", "cls")]
    text = name + str(signature.replace(parameters=arguments))
    text = re.sub(r"<function (\w+) at \w+>", r"\1", text)
    text = re.sub(r"\b(?:[a-z_]\w*\.)+(?=[A-Za-z])(?![\w.]*')", "", text)  # torch.Tensor is Tensor
    if len(text) > 88:
        text = re.sub(r"(?:(?<=^)(\w+\()|(,) )(?=\*|\w+(?::|=))", r"\1\2\n    ", text)
    return f"```python\n{text}\n```\n"


def words(thing: object) -> str:
    """The docstring of `thing`, as Markdown: an indented `name: meaning` becomes a list item."""
    parts = inspect.cleandoc(thing.__doc__ or "").split("`")
    parts[::2] = [part.replace("[", r"\[") for part in parts[::2]]  # a shape is no link
    text = "`".join(parts)
    text = re.sub(r"^ {4}(\*{0,2}\w+(?:, \w+)*): ", r"- `\1`: ", text, flags=re.MULTILINE)
    return re.sub(r"^(\w+:)\n(?=- )", r"\1\n\n", text, flags=re.MULTILINE) + "\n"


def notebook_link(thing: object) -> str:
    """A link to the notebook that exports `thing`, if one does."""
    header = Path(inspect.getfile(thing)).read_text(encoding="utf-8")
    found = re.search(r"File to edit: (?:\.\./)+nbs/(\S+\.ipynb)", header)
    return f"[Source and examples]({found[1]})\n" if found else ""


def methods(kind: type) -> list[str]:
    """Markdown for the public methods and properties that the package gives the class `kind`."""
    members = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("capsrepro"):
            members |= {name: x for name, x in vars(base).items() if not name.startswith("_")}
    parts = []
    for name, member in members.items():
        if isinstance(member, property):
            parts += [f"```python\n{name}\n```\n", words(member)]
        elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
            parts += [call(name, getattr(kind, name)), words(member)]
    return ["::: {.methods}\n", *parts, ":::\n"] if parts else []


def entry(module: ModuleType, name: str) -> list[str]:
    """Markdown for one public name. It is a section, so that the search can lead to it."""
    thing = getattr(module, name)
    parts = [f"## `{name}` {{#{module.__name__}.{name}}}\n"]
    if not getattr(thing, "__module__", "").startswith("capsrepro") or not callable(thing):
        return [*parts, f"A `{type(thing).__name__}` in `{module.__name__}`.\n"]
    parts += [call(name, thing), words(thing), notebook_link(inspect.unwrap(thing))]
    return parts + (methods(thing) if inspect.isclass(thing) else [])


def api_page() -> str:
    """The page's Markdown, without its title."""
    parts = []
    for module in public_modules():
        names = [name for name in module.__all__ if not inspect.ismodule(getattr(module, name))]
        parts += [f"## {module.__name__} {{#{module.__name__} .module}}\n", words(module)]
        parts.append(", ".join(f"[`{name}`](#{module.__name__}.{name})" for name in names) + "\n")
        for name in names:
            parts += entry(module, name)
    return "\n".join(parts)
