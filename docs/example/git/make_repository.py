"""Make the folder `start`: a git repository with one commit, one edit and one untracked file."""

import os
import subprocess
import sys
from pathlib import Path

START = Path(__file__).with_name("start")
DATE = "2026-01-05T09:00:00+00:00"


def git(*words: str) -> None:
    dates = {"GIT_AUTHOR_DATE": DATE, "GIT_COMMITTER_DATE": DATE}
    subprocess.run(["git", *words], cwd=START, env=os.environ | dates, check=True)


if START.exists():
    sys.exit(f"{START} exists already. Remove it to make it again.")
START.mkdir()
git("init", "--quiet", "--initial-branch", "main")
git("config", "user.name", "Ada Example")
git("config", "user.email", "ada@example.com")
git("config", "commit.gpgsign", "false")
(START / "app.py").write_text("PORT = 8080\n")
git("add", "app.py")
git("commit", "--quiet", "--message", "Add the app")
(START / "app.py").write_text("PORT = 7431\n")
(START / "notes.txt").write_text("Ask about the release date.\n")
