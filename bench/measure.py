"""The time and peak memory of a whole process."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

# syft has no flags for these. With its library for Go it runs `go`, which downloads a repository's modules.
OFFLINE = {"SYFT_CHECK_FOR_APP_UPDATE": "false", "SYFT_GOLANG_USE_PACKAGES_LIB": "false"}


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.milliseconds:7.1f} ms {self.megabytes:4.0f} MB"


def run(command: list[str], home: Path) -> Cost:
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)} | OFFLINE
    started = time.perf_counter()
    # osv-scanner has no database here, which it complains of once it has listed the packages.
    is_osv = command[0] == "osv-scanner"
    stderr = subprocess.DEVNULL if is_osv else None
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=stderr)
    _, status, usage = os.wait4(child.pid, 0)
    elapsed = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in ((0, 127, 128) if is_osv else (0,)):
        sys.exit(f"error: {' '.join(command)} exited with {child.returncode}")
    return Cost(elapsed * 1000, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.milliseconds for cost in costs), max(cost.megabytes for cost in costs))
