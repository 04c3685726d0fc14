"""Write arguments as a model does that obeys the strict schema which it was sent.

It reads the request alone, and shares no code with `bench.strategies.strict`.
"""

import json

import jsonschema


def obeying(name, arguments, body):
    """The arguments of a call to `name`, as the request `body` demands them."""
    for tool in body.get("tools") or ():
        function = tool["function"]
        if function["name"] == name and function.get("strict"):
            return obey(arguments, function["parameters"], function["parameters"])
    if root := (body.get("response_format") or {}).get("json_schema", {}).get("schema"):
        for option in root["properties"]["tool_calls"]["items"]["anyOf"]:
            if option["properties"]["name"]["enum"] == [name]:
                return obey(arguments, option["properties"]["arguments"], root)
    return arguments


def obey(value, schema, root):
    if "$ref" in schema:
        return obey(value, root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        written = [(obey(value, option, root), option) for option in schema["anyOf"]]
        fitting = [one for one, option in written if fits(one, option, root)]
        return value if value in fitting or not fitting else fitting[0]
    if "Written as JSON text." in schema.get("description", ""):
        return None if value is None and "null" in schema["type"] else json.dumps(value)
    if isinstance(value, dict) and "properties" in schema:
        listed = schema["properties"]
        return value | {
            k: obey(value[k], s, root) if k in value else None for k, s in listed.items()
        }
    if isinstance(value, list) and "items" in schema:
        return [obey(item, schema["items"], root) for item in value]
    return value


def fits(value, schema, root):
    whole = {**schema, "$defs": root.get("$defs", {})}
    return jsonschema.Draft202012Validator(whole).is_valid(value)
