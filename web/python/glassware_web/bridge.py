"""The worker's entry point: call a function by name, with JSON in and JSON out."""

import io
import json
import pkgutil
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from glassware.core.errors import InputError
from glassware.core.progress import LabelSetter, use_reporter

type TextCallback = Callable[[str], None]

PROGRESS_INTERVAL = 0.1  # seconds
MAX_OUTPUT_LENGTH = 100_000  # characters per call


class _OutputStream(io.TextIOBase):
    """Forwards text up to MAX_OUTPUT_LENGTH, so that a loop that prints cannot freeze the page."""

    def __init__(self, send_output: TextCallback) -> None:
        self._send_output = send_output
        self._remaining_length = MAX_OUTPUT_LENGTH

    def write(self, text: str) -> int:
        if self._remaining_length >= 0:
            self._send_output(text[: self._remaining_length])
            self._remaining_length -= len(text)
            if self._remaining_length < 0:
                self._send_output(f"\n[output after {MAX_OUTPUT_LENGTH} characters is omitted]\n")
        return len(text)


class _ProgressReporter:
    """Sends the labels of the running tasks, at most once per PROGRESS_INTERVAL."""

    def __init__(self, send_progress: TextCallback) -> None:
        self._send_progress = send_progress
        self._labels: dict[object, str] = {}
        self._next_time = 0.0

    @contextmanager
    def __call__(self, label: str) -> Iterator[LabelSetter]:
        task = object()

        def set_label(label: str) -> None:
            self._labels[task] = label
            if time.monotonic() >= self._next_time:
                self._next_time = time.monotonic() + PROGRESS_INTERVAL
                self._send_progress(": ".join(self._labels.values()))

        set_label(label)
        try:
            yield set_label
        finally:
            del self._labels[task]


def call_function(
    name: str, arguments_json: str, send_progress: TextCallback, send_output: TextCallback
) -> str:
    """Call the function `name`, and return its result or its exception as a JSON object."""
    output = _OutputStream(send_output)
    try:
        function = pkgutil.resolve_name(name)
        send_progress("")
        with (
            use_reporter(_ProgressReporter(send_progress)),
            redirect_stdout(output),
            redirect_stderr(output),
        ):
            value = function(**json.loads(arguments_json))
        return json.dumps({"value": value}, allow_nan=False)
    except InputError as error:
        return json.dumps({"error": str(error), "is_input_error": True})
    except BaseException:  # SystemExit too, which would end the interpreter
        return json.dumps({"error": traceback.format_exc(), "is_input_error": False})
