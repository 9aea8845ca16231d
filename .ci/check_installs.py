"""Checks the ways of installing lcdash, outside the checkout.

With no Docker engine at hand, the Dockerfile's steps are replayed in an empty folder with a bare
environment, as its own non-root user. That also installs the wheel where its user cannot write.
"""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def instructions(folder):
    text = re.sub(r"^#.*\n", "", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE)
    text = re.sub(r"(/opt/lcdash|/var/cache/lcdash)", rf"{folder}\1", text.replace("\\\n", " "))
    return [line.split(maxsplit=1) for line in text.splitlines() if line.strip()]


def replay(folder):
    """Run the build's steps. Returns how to run a process in the result, and its two commands."""
    passed_on = {k: v for k, v in os.environ.items() if re.match("PIP_|SSL_|.*_proxy$", k, re.I)}
    process = {"env": {**passed_on, "PATH": "/usr/bin:/bin", "HOME": "/nonexistent"}}
    commands = {}
    for word, rest in instructions(folder):
        if word == "ENV":
            for name, value in (pair.split("=", 1) for pair in shlex.split(rest)):
                process["env"][name] = value.replace("$PATH", process["env"]["PATH"])
        elif word == "WORKDIR":
            process["cwd"] = Path(rest)
            process["cwd"].mkdir(parents=True, exist_ok=True)
        elif word == "COPY":
            *sources, target = rest.split()
            for source in sources:
                copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                copy(ROOT / source, process["cwd"] / target)
        elif word == "RUN":
            subprocess.run(rest, shell=True, check=True, stdout=subprocess.DEVNULL, **process)
        elif word == "USER":
            process |= {"user": int(rest), "group": 0, "extra_groups": []}
        elif word in ("CMD", "HEALTHCHECK"):
            commands[word] = json.loads(rest[rest.index("[") :])
        else:
            assert word in ("FROM", "EXPOSE"), f"{word} is not replayed"
    assert process["user"] != 0
    return process, commands


def check_serves(process, commands):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process["env"] |= {"LCDASH_HOST": "127.0.0.1", "LCDASH_PORT": str(port)}

    def healthy():
        return not subprocess.run(
            commands["HEALTHCHECK"], capture_output=True, **process
        ).returncode

    def fetch(path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}/{path}", data, {"X-Visitor": "x" * 16}
        )
        with urllib.request.urlopen(request, timeout=30) as reply:
            if body is None:
                return reply.read()
            answer = json.load(reply)
        return (
            fetch(f"api/ticket/{answer['ticket']}", {}) if "ticket" in answer else answer["value"]
        )

    def simulated():
        doc = fetch("api/preset/reinstatement", {})["doc"]
        return "figures" in fetch("api/experiment", {"protocol": doc})

    assert not healthy()
    with subprocess.Popen(commands["CMD"], **process) as server:
        try:
            for ready in (healthy, simulated):
                assert any(ready() or time.sleep(0.5) for _ in range(200)), (
                    f"never {ready.__name__}"
                )
            assert b"mountTimeline" in fetch("assets/js/page.js")
            assert fetch("api/lesson/1-why-fear-returns", {})["steps"]
            server.send_signal(signal.SIGTERM)
            assert server.wait(10) == 0
        finally:
            server.kill()


def main():
    if os.geteuid() != 0:
        sys.exit("This needs root, to become the image's user.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        process, commands = replay(folder)
        shutil.rmtree(f"{folder}/opt/lcdash/source")
        check_serves(process, commands)
        print("The Dockerfile's steps give a server that works and stops cleanly.")

        pip = [
            f"{folder}/opt/lcdash/venv/bin/pip",
            "install",
            "-q",
            "--no-deps",
            "--force-reinstall",
        ]
        subprocess.run([*pip, f"git+{ROOT.as_uri()}"], check=True)
        del process["env"]["NUMBA_CACHE_DIR"]
        check_serves(process | {"cwd": "/"}, commands)
        print("So does an install from git, with nowhere at all to write.")


if __name__ == "__main__":
    main()
