"""RuleClassifier beside LightGBM's classifier, in one process and from the same frames."""

import os
import subprocess
import sys
from pathlib import Path

from measure import BUILD, ROOT


def main() -> None:
    find = ". tests/support/packages.sh && python_environment"
    prefix = subprocess.check_output(["sh", "-c", find], cwd=ROOT, text=True).strip()
    python, site = f"{prefix}/bin/python", BUILD / "python" / "site"
    install = [python, "-m", "pip", "install", "--quiet", "--upgrade", "--no-deps", "--no-index"]
    install += ["--no-build-isolation", f"-Cbuild-dir={BUILD / 'python'}", f"--target={site}"]
    subprocess.run([*install, str(ROOT / "python")], check=True, stdout=sys.stderr)
    race = [python, "-B", str(Path(__file__).with_name("python_race.py"))]
    subprocess.run(race, env=os.environ | {"PYTHONPATH": str(site)}, check=True)


if __name__ == "__main__":
    main()
