"""wheelhouse.py FOLDER NAME...: packs installed packages, and all that they need, as wheels.

The folder then stands in for an index, so that pip can isolate a build with no network.
"""

import sys
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement


def pack(name, folder):
    package = metadata.distribution(name)
    wheel = folder / f"{package.name.replace('-', '_')}-{package.version}-py3-none-any.whl"
    if wheel.exists():
        return
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in package.files:
            if ".." not in file.parts and file.suffix != ".pyc" and file.locate().exists():
                archive.write(file.locate(), file)
    for need in map(Requirement, package.requires or []):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            pack(need.name, folder)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    for name in sys.argv[2:]:
        pack(name, Path(sys.argv[1]))
