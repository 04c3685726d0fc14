import ast
from collections import defaultdict
from pathlib import Path

import bench


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path in Path(bench.__file__).parent.rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.name)
    assert len(files) > 50
    assert {name: found for name, found in files.items() if len(found) > 1} == {}
