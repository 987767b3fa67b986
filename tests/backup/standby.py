"""A hot standby of an instance's PostgreSQL."""

import os
import signal
import subprocess
from contextlib import contextmanager

from sample import base_backup

from harness.minio import free_port
from harness.paths import EXTENSION, TOOLS
from harness.waiting import wait_until


def as_owner_of(path):
    """PostgreSQL refuses to run as root, and its user may not be able to reach the checkout."""
    if os.getuid() != 0:
        return []
    owner = path.stat()
    rights = ["--inh-caps=+dac_override", "--ambient-caps=+dac_override"]
    return [
        "setpriv",
        f"--reuid={owner.st_uid}",
        f"--regid={owner.st_gid}",
        "--clear-groups",
        *rights,
    ]


@contextmanager
def running_standby(primary):
    """Gives its port."""
    data, port = primary.folder / "standby/data", free_port()
    base_backup(primary, data, "--write-recovery-conf")
    settings = [
        f"--port={port}",
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        f"--extension_control_path={EXTENSION}/share:$system",
        f"--dynamic_library_path={EXTENSION}/lib:$libdir",
        "--hot_standby_feedback=on",
        "--wal_receiver_status_interval=1",
    ]
    command = [*as_owner_of(data), TOOLS / "postgres", "-D", data, *settings]
    is_ready = [TOOLS / "pg_isready", "-q", "-h127.0.0.1", f"-p{port}"]
    with subprocess.Popen(command) as server:
        try:
            wait_until(lambda: subprocess.call(is_ready) == 0, "the standby answers")
            yield port
        finally:
            server.send_signal(signal.SIGQUIT)
