"""The names that reports give to models. A label such as `local` does not say which one ran."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from bench.store.manifest import Manifest, ModelSettings


def model_names(manifests: Sequence[Manifest]) -> list[dict[str, str]]:
    """For each run, the name of each label. Two labels of one model keep their labels too."""
    runs = [{label: _name(label, model) for label, model in m.models.items()} for m in manifests]
    labels: dict[str, list[str]] = defaultdict(list)
    for names in runs:
        for label, name in names.items():
            if label not in labels[name]:
                labels[name].append(label)

    def told_apart(label: str, name: str) -> str:
        if len(labels[name]) == 1 or label == name:
            return name
        is_path = label.endswith(name)  # two files of one name, whose folders are not shown
        return f"{name} #{labels[name].index(label) + 1}" if is_path else f"{name} as {label}"

    return [{label: told_apart(label, name) for label, name in names.items()} for names in runs]


def real_name(model: ModelSettings) -> str:
    """Of a model in a file, only the file's name: a report's reader has no use for its path."""
    path = PurePath(model.model)
    return path.name if path.is_absolute() else model.model


def _name(label: str, model: ModelSettings) -> str:
    name = real_name(model)
    return label if name == model.model and label.endswith(name) else name
