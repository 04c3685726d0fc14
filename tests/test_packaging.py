import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_only_bench_and_finds_its_data_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        tops = {name.partition("/")[0] for name in wheel.namelist()}
        wheel.extractall(tmp_path)
    assert (tmp_path / "bench/_data/datasets/travel/policy.md").is_file()
    assert {top for top in tops if not top.endswith(".dist-info")} == {"bench"}

    command = [sys.executable, "-c", "from bench.cli.main import *; main(['list'])"]
    listed = subprocess.check_output(command, text=True)
    assert "108 tasks" in listed and "The embedded model" in listed
    where = "from bench.suites.loading import *; print(available_suites()['weather'])"
    assert subprocess.check_output([sys.executable, "-c", where], text=True).startswith(
        str(tmp_path)
    )


def test_the_suites_folder_cannot_shadow_hugging_faces_package():
    assert list((ROOT / "datasets").rglob("*.py")) == []
    code = "import importlib.util; print(importlib.util.find_spec('datasets').origin)"
    origin = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "site-packages" in origin
