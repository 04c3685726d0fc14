"""Write YAML that a person can read, and that reads back as the same values."""

from typing import Any

import yaml

from bench.helpers.yamlfile.parsing import typed


class _Writer(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def as_text(self, text: str) -> yaml.ScalarNode:
        """Quoted wherever our reader would take it for something else, as with `1e3`."""
        style = None if typed(text) == text and text.isprintable() else '"'
        if "\n" in text and text == text.strip() and text.replace("\n", "").isprintable():
            style = "|"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Writer.add_representer(str, _Writer.as_text)


def to_yaml(data: Any, *, compact: bool = True) -> str:
    """With `compact`, an inner list or mapping of plain values takes one line."""
    is_flat = isinstance(data, dict) and not any(isinstance(v, dict | list) for v in data.values())
    return yaml.dump(
        data,
        None,
        _Writer,
        default_flow_style=None if compact and not is_flat else False,
        allow_unicode=True,
        sort_keys=False,
        width=1000,
    )
