"""Writes the Python function of each registry entry."""

import textwrap

from scripts.registry import Function, Parameter, example_call, example_result

HEAD = '''\
"""Generated from the registry in src/functions."""

from __future__ import annotations

from typing import Any

from ._columns import Column, call
from ._library import Home

__all__ = {names}
'''

FUNCTION = """

def {name}({parameters}) -> {result}:
    {docstring}
    result: {result} = call({name!r}, [{columns}], [{options}], {home})
    return result
"""


def parameter(option: Parameter) -> str:
    kind = {"count": "int", "text": "str | float"}.get(option["kind"], "str")
    forms = {"required": "{}: {}", "optional": "{}: {} | None = None", "repeated": "*{}: {}"}
    return forms[option["presence"]].format(option["name"], kind)


def docstring(function: Function) -> str:
    examples = [
        f"{example_call(function, it)} -> {example_result(it)}" for it in function["examples"]
    ]
    parts = [textwrap.fill(" ".join(function["description"].split()), 96)]
    return repr("\n\n".join(parts + ["In SQL:\n" + "\n".join(examples)] * bool(examples)))


def definition(function: Function) -> str:
    columns, options = [each["name"] for each in function["inputs"]], function["options"]
    parameters = [f"{name}: {'Any' if index else 'Column'}" for index, name in enumerate(columns)]
    parameters += map(parameter, options)
    stars = ["*" * (option["presence"] == "repeated") for option in options]
    reads_files = function["needs"] != "plain"
    if reads_files:
        parameters += ["*"] * (not any(stars)) + ["home: Home = None"]
    return FUNCTION.format(
        name=function["name"],
        parameters=", ".join(parameters),
        result="Column" if columns else "str",
        docstring=docstring(function),
        columns=", ".join(columns),
        options=", ".join(star + option["name"] for star, option in zip(stars, options)),
        home="home" if reads_files else None,
    )


def module(functions: list[Function]) -> str:
    """A function of nested columns is Hive's alone."""
    functions = [function for function in functions if function["returns"] != "nested"]
    names = [function["name"] for function in functions]
    return HEAD.format(names=names) + "".join(map(definition, functions))
