"""Writes a function's options into its signature and its docstring."""

from __future__ import annotations

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from ._options import alternatives, setter_name, words_of

Function = TypeVar("Function", bound=Callable[..., Any])


def declared(keywords: type) -> dict[str, tuple[Any, ...]]:
    """For each option its type, meaning and any example. Those of every filter come last."""
    options = {name: get_args(line) for name, line in keywords.__annotations__.items()}
    last = "output_points_precision", "backend", "keep_on_device", "progress_bar", "controller"
    return {name: options[name] for name in sorted(options, key=last.__contains__)}


def _default(algorithm: Any, option: str, kind: Any) -> Any:
    getter = getattr(algorithm, f"Get{setter_name(option)}", None)
    if kind is bool:
        return bool(getter and getter())
    if getter is None or type(None) in get_args(kind) or kind is Any:
        return None
    value = getter()
    if isinstance(value, tuple):
        return None
    return next((word for word, number in words_of(kind).items() if number == value), value)


def _entry(option: str, default: Any, kind: Any, meaning: str, example: str = "") -> str:
    words = list(map(repr, words_of(kind)))
    names = [
        ", ".join(words)
        if words_of(member)
        else re.sub(r"\w+\.|<class '|'>", "", str(member)).replace("Any", "object")
        for member in alternatives(kind)
    ]
    if not example:
        example = (
            repr(not default)
            if kind is bool
            else next(w for w in words[::-1] if w != repr(default))
        )
    heading = f"{option} : {' or '.join(names)}"
    if default is not None:
        heading += f"; default {default!r}"
    lines = textwrap.wrap(meaning, 88)
    return "\n    ".join([heading, *lines, f"Example: {option}={example}"])


def described(
    make: Callable[[], Any], keywords: type, **defaults: Any
) -> Callable[[Function], Function]:
    """The defaults are those of the filter that `make` gives, but for these."""

    def describe(function: Function) -> Function:
        algorithm, signature = make(), inspect.signature(function)
        *parameters, more = signature.parameters.values()
        entries = []
        for option, (kind, *texts) in declared(keywords).items():
            default = defaults.get(option, _default(algorithm, option, kind))
            parameters.append(
                inspect.Parameter(option, inspect.Parameter.KEYWORD_ONLY, default=default)
            )
            entries.append(_entry(option, default, kind, *texts))
        vars(function)["__signature__"] = signature.replace(
            parameters=[*parameters, more.replace(name="more", annotation=more.empty)]
        )
        text, _, example = (inspect.getdoc(function) or "").partition("\n\n>>> ")
        function.__doc__ = (
            f"{text} The options are the setters of {algorithm.GetClassName()}.\n\n"
            f"Example\n-------\n>>> {example}\n\nOptions\n-------\n" + "\n".join(entries)
        )
        return function

    return describe
