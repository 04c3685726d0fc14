"""Rebuild the study's table, figures and report from its stored runs, or repeat it on a model."""

import argparse
import contextlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import study_figures
from study_design import LONG_PROFILES, MODEL, RECORDED, RUNS, Advice

import bench

HERE = Path(__file__).parent
REVISED_TAU2 = "airline-v1_whissle.json"  # the recording that holds the tasks of v1.0.1


def run(model: str, folder: Path, names: list[str], **given: str | int | None) -> None:
    for name in names:
        options, spec = RUNS[name], model
        if options.get("factor") == "tool-count" and model in LONG_PROFILES:
            spec = f"reports/{LONG_PROFILES[model]}"
        command = bench.ablate if "factor" in options else bench.run
        command(model=spec, out=folder / name, **options, **given)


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


def score_tau2(folder: Path) -> None:
    script = HERE.parent / "benchmarks" / "tau2_recordings.py"
    recordings = sorted(folder.glob("*.json"))
    words = [*recordings, "--later", folder / REVISED_TAU2, "--csv", HERE / "tau2.csv"]
    subprocess.run([sys.executable, script, *words], stdout=subprocess.DEVNULL, check=True)


def take_screenshot(browser: str) -> None:
    # The page is our own, and Chromium's sandbox does not start in a container.
    words = ["--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1180,860"]
    words += [f"--screenshot={HERE / 'report.png'}", (HERE / "weather.html").resolve().as_uri()]
    subprocess.run([browser, *words], capture_output=True, check=True)


def build(folder: Path, model: str, out: Path, recorded: pd.DataFrame) -> dict[str, str]:
    """Write the files, and return the Markdown tables by name."""
    stored = {name: bench.load(folder / name) for name in RUNS if (folder / name).exists()}
    runs = {name: run for name, run in stored.items() if run.is_complete}
    found = study_figures.table(runs, model, recorded)
    found.to_csv(out / "study.csv", index=False)
    if (found["verdict"] != "not run").any():
        study_figures.forest(found).savefig(out / "study.png", dpi=120)
    tables = {"advice": study_figures.as_markdown(found)}
    tables |= {"conventions": "**Not run:** `weather`.", "stress": "**Not run:** `stress`."}
    if weather := runs.get("weather"):
        _bench("report", weather.path, "--out", out / "weather.html")
        tables["conventions"] = study_figures.conventions(weather)
    if stress := runs.get("stress"):
        with contextlib.suppress(bench.BenchError):  # a small sample may have no two levels
            stress.plot_curves().savefig(out / "stress.png", dpi=120)
        tables["stress"] = study_figures.dials(stress)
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
    parser.add_argument("--limit", type=int, help="only so many tasks in each run")
    parser.add_argument("--bfcl", type=Path, help="score BFCL's recorded replies of 2024 again")
    parser.add_argument("--tau2", type=Path, help="score this folder of tau2's recordings again")
    parser.add_argument("--chromium", help="take the README's screenshot with this program")
    options = parser.parse_args()
    if options.run and not options.model:
        parser.error("--run needs --model")
    if options.model:
        given = {"base_url": options.base_url, "limit": options.limit}
        run(options.model, options.out, options.run or list(RUNS), **given)
        tables = build(options.out, options.model, options.out, pd.DataFrame())
    else:
        if options.bfcl:
            score_recorded(options.bfcl).to_csv(HERE / "bfcl.csv", index=False)
        if options.tau2:
            score_tau2(options.tau2)
        tables = build(HERE / "runs", MODEL, HERE, pd.read_csv(HERE / "bfcl.csv"))
        tables["tau2"] = study_figures.strong_models(pd.read_csv(HERE / "tau2.csv"))
        if options.chromium:
            take_screenshot(options.chromium)
        for page in (HERE / "README.md", HERE.parent / "README.md"):
            fill_in(page, tables)
    print(*tables.values(), sep="\n\n")


if __name__ == "__main__":
    try:
        main()
    except bench.BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
