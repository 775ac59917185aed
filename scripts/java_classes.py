"""Writes the Java class of each registry entry."""

import itertools
import json
import re
from pathlib import Path

from scripts.registry import Function, example_call, example_result

CLASS = """\
// Generated from the registry in src/functions.
package {package};

import io.hivemask.bridge.Entry;
import org.apache.hadoop.hive.ql.exec.Description;

@Description(name = "{name}", value = {summary}, extended = {details})
{annotations}
public final class {simple_name} extends io.hivemask.hive.{base} {{
  private static final Entry ENTRY = {entry};

  @Override
  protected Entry entry() {{
    return ENTRY;
  }}
{batch_classes}}}
"""

# Hive wants a constructor without arguments and exactly one other, so each shape has a class.
BATCH_CLASS = """
  public static final class {name} extends io.hivemask.hive.{base} {{
    private static final long serialVersionUID = 1L;

    public {name}() {{}}

    public {name}({parameters}) {{
      compile(new int[] {{{inputs}}}, {output}{arguments});
    }}

    @Override
    protected Entry entry() {{
      return ENTRY;
    }}

    @Override
    protected int optionCount() {{
      return {count};
    }}
  }}
"""

HELPER_NAMES = """\
// Generated from the sources in java-shim.
package io.hivemask.hive;

final class HelperNames {{
  static final String[] ALL = {{{names}}};

  private HelperNames() {{}}
}}
"""

SPARK_DEFINITIONS = """\
// Generated from the registry in src/functions.
package io.hivemask.spark;

import io.hivemask.bridge.Entry;

final class Definitions {{
  static final Definition[] ALL = {{
{definitions}  }};

  private Definitions() {{}}
}}
"""

MOST_VECTORIZED_ARGUMENTS = 3
# The adapters of the functions that give no single value.
BASES = {"table": "TableFunction", "nested": "NestedFunction"}


def helper_names(sources: Path) -> str:
    """Lists each class that Hive's adapter has or uses, and those declared inside it."""
    names = []
    packages = ("bridge", "hadoop", "hive")
    for file in sorted(file for name in packages for file in sources.glob(f"*/*/{name}/*.java")):
        outer = ".".join(file.relative_to(sources).with_suffix("").parts)
        inner = re.findall(
            r"^  (?:\w+ )*(?:class|enum|interface) (\w+)", file.read_text("utf-8"), re.M
        )
        names += [outer, *(f"{outer}${name}" for name in inner)]
    return HELPER_NAMES.format(names=", ".join(map(json.dumps, names)))


def batch_shapes(function: Function) -> range:
    """The numbers of options that get a vector expression. Hive folds a call with no value."""
    if not function["inputs"] or function["returns"] in BASES:
        return range(0)
    required = sum(parameter["presence"] == "required" for parameter in function["options"])
    most = MOST_VECTORIZED_ARGUMENTS - len(function["inputs"])
    return range(required, min(len(function["options"]), most) + 1)


def batch_classes(function: Function) -> dict[str, str]:
    """Each vector expression's source, by name. A BOOLEAN function can also filter a batch."""
    kinds = ["Function", "Filter"] if function["returns"] == "boolean" else ["Function"]
    inputs = [f"input{index}" for index in range(len(function["inputs"]))]
    classes = {}
    for kind, count in itertools.product(kinds, batch_shapes(function)):
        name, has_output = f"Batch{kind}{count}", kind == "Function"
        options = [f"option{index}" for index in range(count)]
        parameters = [f"int {name}" for name in inputs] + [f"Object {name}" for name in options]
        classes[name] = BATCH_CLASS.format(
            name=name,
            base=f"Batch{kind}",
            count=count,
            parameters=", ".join(parameters + ["int output"] * has_output),
            inputs=", ".join(inputs),
            output="output" if has_output else "-1",
            arguments="".join(f", {name}" for name in options),
        )
    return classes


def entry(function: Function) -> str:
    reads_files = function["needs"] != "plain"
    arguments = [function["name"], len(function["inputs"]), function["returns"], reads_files]
    return f"new Entry({', '.join(map(json.dumps, arguments))})"


def help_texts(function: Function) -> tuple[str, str]:
    """What DESCRIBE FUNCTION prints, and what EXTENDED adds. A JSON string is a Java string too."""
    summary, _, rest = " ".join(function["description"].split()).partition(". ")
    examples = [
        f"  > SELECT {example_call(function, example)};\n  {example_result(example)}"
        for example in function["examples"]
    ]
    details = [rest] * bool(rest) + ["Examples:"] * bool(examples) + examples
    usage = f"{function['signature']} - {summary.rstrip('.')}."
    return json.dumps(usage), json.dumps("\n".join(details))


def spark_definitions(functions: list[Function]) -> str:
    """Lists the functions of Spark's extension. One of nested columns is Hive's alone."""
    definitions = []
    for function in (each for each in functions if each["returns"] != "nested"):
        is_keyed = json.dumps(function["needs"] == "keyed")
        arguments = ", ".join([entry(function), is_keyed, *help_texts(function)])
        definitions.append(f"    new Definition({arguments}),\n")
    return SPARK_DEFINITIONS.format(definitions="".join(definitions))


def source(function: Function) -> str:
    package, simple_name = function["class"].rsplit(".", 1)
    shapes = batch_classes(function)
    annotations = []
    if function["needs"] != "plain":
        # Keeps the query out of the results cache, which would outlive a replaced key or database.
        annotations.append("@org.apache.hadoop.hive.ql.udf.UDFType(runtimeConstant = true)")
    if shapes:
        classes = ", ".join(f"{simple_name}.{name}.class" for name in shapes)
        annotation = "org.apache.hadoop.hive.ql.exec.vector.VectorizedExpressions"
        annotations.append(f"@{annotation}({{{classes}}})")
    summary, details = help_texts(function)
    return CLASS.format(
        package=package,
        name=function["name"],
        simple_name=simple_name,
        summary=summary,
        details=details,
        annotations="\n".join(annotations),
        base=BASES.get(function["returns"], "RowFunction"),
        entry=entry(function),
        batch_classes="".join(shapes.values()),
    )
