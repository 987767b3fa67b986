"""A gateway beside the instance's own. Nothing restarts it, so a test can kill it at will."""

import re
import signal
import tempfile
from http.client import HTTPConnection
from pathlib import Path

from harness.instance import TIMEOUT_SECONDS, Instance
from harness.waiting import wait_until


class Gateway:
    def __init__(self, instance: Instance) -> None:
        # Among the instance's logs, where a sanitizer's report is looked for.
        with tempfile.NamedTemporaryFile(
            prefix="gateway-", suffix=".log", dir=instance.folder / "logs", delete=False
        ) as log:
            self.process = instance.spawn("gateway", "--http=127.0.0.1:0", stderr=log)
        self.log = Path(log.name)

    def http(self) -> HTTPConnection:
        announced = wait_until(
            lambda: re.search(r"listening on http://([\d.:]+)", self.log.read_text()),
            "the gateway listens",
        )
        return HTTPConnection(announced[1], timeout=TIMEOUT_SECONDS)

    def wait_until_killed(self) -> None:
        assert self.process.wait(TIMEOUT_SECONDS) == -signal.SIGKILL

    def close(self) -> None:
        self.process.send_signal(signal.SIGCONT)
        self.process.terminate()
        assert self.process.wait(TIMEOUT_SECONDS) in (0, -signal.SIGKILL)
