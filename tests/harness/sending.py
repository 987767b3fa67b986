"""One way to send input by file or over HTTP, and to see what became of it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

from harness.instance import Instance


@dataclass
class Outcome:
    accepted: int
    errors: list[tuple[int, str]]  # the line and the reason of each rejected event
    warnings: str
    failure: str  # why the input was not read to its end


# send(instance, dataset, data, **options), with options named as in a URL.
Sender = Callable[..., Outcome]


def send_file(instance: Instance, dataset: str, data: bytes, **options: str) -> Outcome:
    path = instance.folder.parent / f"{dataset}{options.pop('suffix', '')}"
    path.write_bytes(data)
    if "format" in options:
        options["input_format"] = options.pop("format")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    done = instance.run("ingest", dataset, path, "--again", *flags, check=False)
    path.unlink()

    stored = re.search(r"Stored (\d+) event", done.stdout)
    rejections = re.findall(r"line (\d+): rejected: (.*)", done.stderr)
    assert done.returncode >= 0 and "Sanitizer" not in done.stderr, done.stderr
    assert done.returncode != 0 or not rejections

    has_failed = done.returncode != 0 and not re.search(r"event(s were| was) rejected", done.stderr)
    return Outcome(
        accepted=int(stored[1]) if stored else 0,
        errors=[(int(line), reason) for line, reason in rejections],
        warnings="\n".join(re.findall(r"warning: (.*)", done.stderr)),
        failure=done.stderr if has_failed else "",
    )


def events_path(dataset: str, **options: str) -> str:
    return f"/v1/datasets/{dataset}/events?{urlencode(options)}"


def send_request(instance: Instance, dataset: str, data: bytes, **options: str) -> Outcome:
    reply = instance.request("POST", events_path(dataset, **options), data)
    answer = reply.json()
    if "error" in answer:
        assert 400 <= reply.status < 500
        return Outcome(0, [], "", json.dumps(answer))

    assert reply.status == (400 if answer["rejected"] and not answer["accepted"] else 200)
    errors = [(error["line"], error["reason"]) for error in answer["errors"]]
    return Outcome(answer["accepted"], errors, "\n".join(answer["warnings"]), "")
