"""Drools, as Apache KIE builds it into one program, listening on loopback."""

import json
import os
import re
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

PROGRAM = "@kie-tools/jitexecutor-native/dist/linux/jitexecutor"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Drools:
    def __init__(self, add_cleanup):
        program = Path(os.environ["NODE_PATH"]) / PROGRAM
        program.chmod(0o755)
        home = tempfile.TemporaryDirectory()
        add_cleanup(home.cleanup)
        log = Path(home.name) / "log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [program, "-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0", "-Xmx1g"],
                cwd=home.name,
                stdout=output,
                stderr=output,
            )
        add_cleanup(server.wait)
        add_cleanup(server.kill)
        while not (found := re.search(r"on: (http://127\.0\.0\.1:\d+)\s", log.read_text())):
            if server.poll() is not None:
                raise RuntimeError(f"Drools did not start:\n{log.read_text()}")
            time.sleep(0.05)
        self.address = found[1]

    def post(self, path, body, form):
        request = urllib.request.Request(
            f"{self.address}/jitdmn/{path}", body.encode(), {"Content-Type": f"application/{form}"}
        )
        with OPENER.open(request, timeout=240) as response:
            return json.load(response, parse_int=float)

    def validate(self, model):
        """The warnings and errors."""
        return [each for each in self.post("validate", model, "xml") if each["severity"] != "INFO"]

    def evaluate(self, model, case):
        """The decisions that succeeded, and all messages."""
        result = self.post("dmnresult", json.dumps({"model": model, "context": case}), "json")
        decisions = {
            each["decisionName"]: each["result"]
            for each in result["decisionResults"]
            if each["evaluationStatus"] == "SUCCEEDED"
        }
        return decisions, [each["message"] for each in result["messages"]]
