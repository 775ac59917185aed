"""Child processes: tools that run to their end, and servers that are always stopped."""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Union

from .paths import PROGRAMS, cached

Word = Union[str, Path]
LOOPBACK = "127.0.0.1"


class LabError(RuntimeError):
    """A tool or a server of the lab failed."""


def run(
    command: Sequence[Word],
    *,
    stdin: str = "",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = 1800,
) -> str:
    """Runs a command and returns its standard output. `env` is added to this process's."""
    done = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=timeout,
    )
    if done.returncode:
        output = f"{done.stdout[-4000:]}\n{done.stderr[-8000:]}"
        raise LabError(f"{command[0]} ended with status {done.returncode}:\n{output}")
    return done.stdout


def loopback_only() -> dict[str, str]:
    """The environment that keeps a server on loopback, even where no setting of its own can."""
    source = PROGRAMS / "loopback.c"

    def build(folder: Path) -> None:
        run(["cc", "-shared", "-fPIC", "-Wall", "-o", folder / "loopback.so", source])

    return {"LD_PRELOAD": str(cached("loopback", source.read_text(), build) / "loopback.so")}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


class Daemon:
    """A server in a process group of its own, on loopback only, with its output in `log`."""

    def __init__(
        self, command: Sequence[Word], log: Path, *, env: Mapping[str, str] | None = None
    ) -> None:
        self.log = log
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=log.parent,
                env={**os.environ, **loopback_only(), **(env or {})},
                start_new_session=True,
            )
        self.pid = self._process.pid
        self._stopped = False
        atexit.register(self.stop)

    def is_running(self) -> bool:
        return self._process.poll() is None

    def wait_until(self, ready: Callable[[], object], timeout: float = 300) -> None:
        """Returns once `ready()` is true. Otherwise stops the server and shows its log's end."""
        deadline = time.monotonic() + timeout
        while not ready():
            if not self.is_running() or time.monotonic() > deadline:
                problem = f"was not ready in {timeout} s" if self.is_running() else "ended"
                self.stop()
                end = self.log.read_text(errors="replace")[-6000:]
                raise LabError(f"the server {problem}; {self.log} ends with:\n{end}")
            time.sleep(0.1)

    def stop(self, grace: float = 0) -> None:
        """Kills the server and its children, after SIGTERM and `grace` seconds if any are given."""
        if self._stopped:
            return
        self._stopped = True
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            if grace:
                os.killpg(self.pid, signal.SIGTERM)
                self._process.wait(grace)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()

    def __enter__(self) -> Daemon:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
