"""Run `mkdocs` with only the events that watchdog's emitter for macOS lets through."""

import os
import runpy
import sys
from types import SimpleNamespace
from unittest import mock

sys.modules["_watchdog_fsevents"] = mock.Mock()
from watchdog.observers.fsevents import FSEventsEmitter  # noqa: E402
from watchdog.observers.inotify import InotifyEmitter  # noqa: E402

queue_event = InotifyEmitter.queue_event


def queue_as_on_macos(emitter, event):
    on_macos = SimpleNamespace(_absolute_watch_path=os.path.realpath(emitter.watch.path))
    if FSEventsEmitter._is_recursive_event(on_macos, event):
        print("dropped", type(event).__name__, file=sys.stderr)
    else:
        queue_event(emitter, event)


InotifyEmitter.queue_event = queue_as_on_macos

runpy.run_module("mkdocs", run_name="__main__")
