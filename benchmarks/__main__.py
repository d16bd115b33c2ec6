"""Runs each benchmark in a process of its own. A missed target does not stop the others."""

import subprocess
import sys

NAMES = "package", "evaluation", "inputs", "files", "pages", "widgets", "python_in_page", "build"

failed = []
for name in NAMES:
    print(f"\n## {name}\n", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
if failed:
    sys.exit(f"\nMissed a target, or failed: {', '.join(failed)}")
