# Belongs in .github/workflows/. Set the values under `env` and the repository's secret, and commit
# a baseline, which `bench baseline` writes.
name: Tool calling

on: pull_request

permissions:
  contents: read

env:
  BENCH: git+https://github.com/OWNER/REPOSITORY@COMMIT  # or a path, such as ./vendor/bench
  SUITE: evals/suite.yaml
  BASELINE: evals/baseline.json
  MODEL: openai/gpt-4o-mini

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "$BENCH"  # and whatever your tools import
      - run: bench check "$SUITE"

      - name: Run the suite
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        # Exit code 3 means that some requests failed. The next step decides whether too many did.
        run: >-
          bench run --suite "$SUITE" --model "$MODEL" --strategy native --out runs/new
          || test $? -eq 3

      - name: Compare with the baseline
        run: >-
          bench compare "$BASELINE" runs/new
          --markdown "$GITHUB_STEP_SUMMARY" --junit runs/junit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: bench
          path: runs/
