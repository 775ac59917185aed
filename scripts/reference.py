"""Writes docs/functions.md: its own head, then a table for each family."""

from itertools import groupby

from scripts.registry import Function, example_call, example_result

MARKER = "<!-- The rest is generated from src/functions by `make docs`. -->\n"


def row(function: Function) -> str:
    examples = [
        f"`{example_call(function, example)}` → `{example_result(example) or ' '}`"
        for example in function["examples"]
    ]
    call = f"`{function['signature']}`<br>{function['class'].rsplit('.', 1)[1]}"
    cells = [call, " ".join(function["description"].split()), "<br>".join(examples)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page(current: str, functions: list[Function]) -> str:
    text = current.partition(MARKER)[0] + MARKER
    for family, members in groupby(functions, lambda function: function["family"]):
        text += f"\n## {family}\n\n| Call and class | Rule | Examples |\n|---|---|---|\n"
        text += "".join(map(row, members))
    return text
