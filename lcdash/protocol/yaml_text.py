"""YAML in which every value is text, so that a group named `No` or `1.10` keeps its name."""

import re
from collections.abc import Hashable
from typing import Any, ClassVar

import yaml

from ..errors import InputError, quoted
from ..work import checkpoint
from .limits import MAX_YAML_DEPTH, MAX_YAML_VALUES

_TAG = "tag:yaml.org,2002:"


class _TextLoader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        "<": [(_TAG + "merge", re.compile("<<$"))],
        "~": [(_TAG + "null", re.compile("~$"))],
        "n": [(_TAG + "null", re.compile("null$"))],
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        checkpoint()
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in seen:  # YAML would silently keep only the last
                line = key.start_mark.line + 1
                raise InputError(f"Line {line}: the key {quoted(key.value)} is given twice.")
            seen.add(key.value)
            if key.value.lower() == "name" and value.tag == _TAG + "null":
                value.tag = _TAG + "str"
        return super().construct_mapping(node, deep)


def parse_yaml(content: bytes) -> Any:
    try:
        _check_size(content)
        return yaml.load(content, _TextLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = f" on line {mark.line + 1}" if mark else ""
        if "\xa0".encode() in content:
            line += " (the file has no-break spaces, as pasted text often does)"
        raise InputError(
            f"This is not valid YAML{line}: {error.problem} {error.context or ''}".strip()
            + ". Indent with spaces, and put quotes around text with [ ] , ? or : in it."
        ) from None
    except yaml.YAMLError:
        raise InputError("This is not a text file in UTF-8. Save it as UTF-8.") from None


def _check_size(content: bytes) -> None:
    """Measure the document from its events, so that an alias bomb is never built."""
    values = 0
    anchored: dict[str | None, int] = {}
    enclosing: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _TextLoader):
        checkpoint()
        if getattr(event, "tag", None):
            raise InputError("YAML tags are not read. Put quotes around text that starts with !.")
        if isinstance(event, yaml.ScalarEvent):
            # Long text counts as many values, since each alias of it is read again.
            anchored[event.anchor] = size = 1 + len(event.value) // 32
            values += size
        elif isinstance(event, yaml.AliasEvent):
            values += anchored.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            enclosing.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = enclosing.pop()
            anchored[anchor] = values - before
        if values > MAX_YAML_VALUES:
            raise InputError(f"The file expands to over {MAX_YAML_VALUES:,} values, the limit.")
        if len(enclosing) > MAX_YAML_DEPTH:
            raise InputError(f"The file nests more than {MAX_YAML_DEPTH} levels, the limit.")
