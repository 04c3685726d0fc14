"""Rebuild the study's table, figures and report from its stored runs, or repeat it on a model."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import study_figures
from study_design import RECORDED, RUNS, Advice

import bench

HERE = Path(__file__).parent
_TABLE = re.compile(r"^\| Advice \|.*(?:\n\|.*)*", re.MULTILINE)


def run(model: str, base_url: str | None, folder: Path) -> None:
    for name, options in RUNS.items():
        # Fifty tools do not fit the embedded model's usual context.
        spec = "reports/local-long.yaml" if (model, name) == ("local", "tool-count") else model
        command = bench.ablate if "factor" in options else bench.run
        command(model=spec, base_url=base_url, out=folder / name, **options)


def score_recorded(data: Path) -> pd.DataFrame:
    """Only these figures are kept: the questions and replies are not ours to publish."""
    rows = []
    for model, ending in RECORDED.items():
        with tempfile.TemporaryDirectory() as folder:
            words = ["import", "bfcl", data, "--out", folder, "--model", model]
            for results, strategy in ((model + ending, "native"), (model, "code")):
                words += ["--results", data / "results" / results, "--strategy", strategy]
            _bench(*words)
            sides = {"strategy": "native"}, {"strategy": "code"}
            advice = Advice("Use native calling, not a prompt", f"{model} on BFCL", "", *sides)
            rows.append(study_figures.measure(bench.load(folder).episodes, advice))
    return pd.DataFrame(rows).round(6)


def build(runs: Path, out: Path, recorded: pd.DataFrame) -> str:
    found = study_figures.table(runs, recorded)
    found.to_csv(out / "study.csv", index=False)
    study_figures.forest(found).savefig(out / "study.png", dpi=120)
    bench.load(runs / "weather").plot().savefig(out / "weather.png", dpi=120)
    _bench("report", runs / "weather", "--out", out / "weather.html")
    return study_figures.as_markdown(found)


def _bench(*words: str | Path) -> None:
    done = subprocess.run([sys.executable, "-m", "bench", *words], stdout=subprocess.DEVNULL)
    if done.returncode not in (0, 3):  # 3: a few recorded replies are missing
        sys.exit(done.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="run the study on this model; the same command resumes")
    parser.add_argument("--base-url", help="any compatible server")
    parser.add_argument("--out", type=Path, default="runs/study", help="goes with --model")
    parser.add_argument("--bfcl", type=Path, help="score BFCL's recorded replies of 2024 again")
    options = parser.parse_args()
    if options.model:
        run(options.model, options.base_url, options.out)
        print(build(options.out, options.out, pd.DataFrame()))
        return
    if options.bfcl:
        score_recorded(options.bfcl).to_csv(HERE / "bfcl.csv", index=False)
    markdown = build(HERE / "runs", HERE, pd.read_csv(HERE / "bfcl.csv"))
    page = HERE / "README.md"
    page.write_text(_TABLE.sub(lambda _: markdown, page.read_text("utf-8")), "utf-8")
    print(markdown)


if __name__ == "__main__":
    try:
        main()
    except bench.BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
