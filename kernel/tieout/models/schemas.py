"""A tool's JSON schema as a model is shown it, and arguments brought to its shape."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from tieout.models import loose_json

Schema = dict[str, Any]

# The gate checks these. A server that builds a grammar from a schema would unroll each bound.
_LEFT_OUT = {"$defs", "title", "minLength", "maxLength", "minItems", "maxItems", "format"}
_TYPES = {
    dict: {"object"},
    list: {"array"},
    str: {"string"},
    bool: {"boolean"},
    int: {"integer", "number"},
    Decimal: {"number"},
    type(None): {"null"},
}


def compact(schema: Schema) -> Schema:
    """With references written out, since not every server follows them, and with no clutter."""

    def written_out(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [written_out(each, within) for each in node]
        if not isinstance(node, dict):
            return node
        if isinstance(reference := node.get("$ref"), str):
            target = {} if reference in within else schema["$defs"][reference.rpartition("/")[2]]
            rest = {key: value for key, value in node.items() if key != "$ref"}
            return written_out(target | rest, (*within, reference))
        return {
            key: {name: written_out(each, within) for name, each in value.items()}
            if key == "properties"
            else written_out(value, within)
            for key, value in node.items()
            if key not in _LEFT_OUT and not (key == "default" and value in (None, []))
        }

    result: Schema = written_out(schema, ())
    return result


def fitted(value: Any, schema: Schema, repairs: list[str]) -> Any:
    """The same value in the type that the schema asks for, where it can be had without loss."""
    options = [each for each in schema.get("anyOf", [schema]) if isinstance(each, dict)]
    if not all(isinstance(each.get("type"), str) for each in options):
        return value
    wanted = {each["type"] for each in options}
    if not _TYPES[type(value)] & wanted:
        value = _converted(value, wanted, repairs)
    matching = [each for each in options if each["type"] in _TYPES[type(value)]]
    match value, matching:
        case list(), [{"items": dict(items)}]:
            return [fitted(each, items, repairs) for each in value]
        case dict(), [only]:
            return _fitted_object(value, only, repairs)
    return value


def _fitted_object(value: dict[str, Any], schema: Schema, repairs: list[str]) -> dict[str, Any]:
    result = {}
    for name, each in value.items():
        inner = schema.get("properties", {}).get(name, schema.get("additionalProperties"))
        if not isinstance(inner, dict):
            result[name] = each
        elif each is None and _is_unset_by_null(name, schema):
            repairs.append("null for an argument left out")
        else:
            result[name] = fitted(each, inner, repairs)
    return result


def _is_unset_by_null(name: str, schema: Schema) -> bool:
    inner = schema.get("properties", {}).get(name, {})
    return inner.get("type", "null") != "null" and name not in schema.get("required", ())


def _converted(value: Any, wanted: set[str], repairs: list[str]) -> Any:
    if isinstance(value, str):
        found: list[str] = []
        with suppress(ValueError):
            inner = loose_json.loads(value, found)
            if inner is not None and _TYPES[type(inner)] & wanted:
                repairs += ["JSON inside a string", *found]
                return inner
    lone = isinstance(value, dict) or (
        isinstance(value, str) and not value.lstrip().startswith("[")
    )
    if lone and wanted - {"null"} == {"array"}:
        repairs.append("one item for a list")
        return [value]
    return value
