"""Rebuild the study's table, figures and report from its stored runs, or repeat it on a model."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import study_figures
from study_design import LONG_PROFILES, MODELS, RECORDED, RUNS, Advice

import bench

HERE = Path(__file__).parent


def run(model: str, base_url: str | None, folder: Path, names: list[str]) -> None:
    for name in names:
        options, spec = RUNS[name], model
        if options.get("factor") == "tool-count" and model in LONG_PROFILES:
            spec = f"reports/{LONG_PROFILES[model]}"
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
            advice = Advice("Use native calling, not a prompt", "on BFCL", "", *sides)
            rows.append(study_figures.measure(bench.load(folder).episodes, advice, model))
    return pd.DataFrame(rows).round(6)


def build(runs: Path, models: dict[str, str], out: Path, recorded: pd.DataFrame) -> dict[str, str]:
    """Write the files, and return the Markdown tables by name."""
    found = study_figures.table(runs, models, recorded)
    found.to_csv(out / "study.csv", index=False)
    study_figures.forest(found).savefig(out / "study.png", dpi=120)
    tables = {"advice": study_figures.as_markdown(found)}
    folders = {model: runs / f"{start}weather" for model, start in models.items()}
    if weather := {model: bench.load(path) for model, path in folders.items() if path.exists()}:
        study_figures.side_by_side(weather).savefig(out / "weather.png", dpi=120)
        _bench("report", *(run.path for run in weather.values()), "--out", out / "weather.html")
        tables["conventions"] = study_figures.conventions(weather)
    return tables


def fill_in(page: Path, tables: dict[str, str]) -> None:
    """Replace what stands between `<!-- NAME -->` and `<!-- end -->`."""
    text = re.sub(
        r"<!-- (\w+) -->\n.*?<!-- end -->",
        lambda block: f"<!-- {block[1]} -->\n{tables[block[1]]}\n<!-- end -->",
        page.read_text("utf-8"),
        flags=re.DOTALL,
    )
    page.write_text(text, "utf-8")


def _bench(*words: str | Path) -> None:
    done = subprocess.run([sys.executable, "-m", "bench", *words], stdout=subprocess.DEVNULL)
    if done.returncode not in (0, 3):  # 3: a few recorded replies are missing
        sys.exit(done.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="run the study on this model; the same command resumes")
    parser.add_argument("--base-url", help="any compatible server")
    parser.add_argument("--out", type=Path, default="runs/study", help="goes with --model")
    parser.add_argument("--run", action="append", choices=RUNS, help="only this run; repeatable")
    parser.add_argument("--bfcl", type=Path, help="score BFCL's recorded replies of 2024 again")
    options = parser.parse_args()
    if options.run and not options.model:
        parser.error("--run needs --model")
    if options.model:
        run(options.model, options.base_url, options.out, options.run or list(RUNS))
        tables = build(options.out, {options.model: ""}, options.out, pd.DataFrame())
    else:
        if options.bfcl:
            score_recorded(options.bfcl).to_csv(HERE / "bfcl.csv", index=False)
        tables = build(HERE / "runs", MODELS, HERE, pd.read_csv(HERE / "bfcl.csv"))
        for page in (HERE / "README.md", HERE.parent / "README.md"):
            fill_in(page, tables)
    print(*tables.values(), sep="\n\n")


if __name__ == "__main__":
    try:
        main()
    except bench.BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
