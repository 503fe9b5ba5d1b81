"""Tell `mkdocs serve` when memory changes.

MkDocs's own watcher polls every file, and misses new projects and recreated folders. This one
waits for events on the memory folders, and then asks for a rebuild.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from mkdocs_agent_memory.core.settings import Settings
from mkdocs_agent_memory.sources.discover import Discovery, discover
from mkdocs_agent_memory.sources.stamps import Survey, stamp, survey
from mkdocs_agent_memory.team.choosing import own_memory, team_folder

log = logging.getLogger("mkdocs.plugins.agent_memory")

_SETTLE_SECONDS = 0.015
_POLL_SECONDS = 2.0
_ENTRIES: list[type[events.FileSystemEvent]] = [
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirModifiedEvent,  # all that macOS reports of a folder that comes or goes
    events.DirMovedEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
]
"""All that is asked of a folder that may hold transcripts, whose growth starts no survey."""
_CONTENTS = [*_ENTRIES, events.FileModifiedEvent]


def ask_for_rebuild(server: LiveReloadServer) -> None:
    """Hand the server's observer an event. Touching a file would wait for its next poll.

    A server that is shutting down has no emitter left, and is not asked.
    """
    folders = [one for one in server.observer.emitters.copy() if not one.watch.is_file]
    for emitter in folders[:1]:  # docs_dir
        emitter.queue_event(events.FileModifiedEvent(emitter.watch.path))


def survey_all(settings: Settings, discovery: Discovery) -> Survey:
    """Survey the sources. In a team's clone, "What goes out" also covers this user's memory."""
    if team_folder(settings):
        own = discover(own_memory(settings))
        folders, places = discovery.folders + own.folders, discovery.places + own.places
        discovery = discovery._replace(folders=folders, places=places)
    return survey(discovery)


def _entries(folder: str) -> Hashable:
    """Return a value that changes once anything but a transcript comes into the folder, or goes."""
    with suppress(OSError), os.scandir(folder) as entries:
        return frozenset((e.name, e.inode()) for e in entries if not e.name.endswith(".jsonl"))
    return frozenset()


class Watcher(events.FileSystemEventHandler):
    def __init__(self, settings: Settings, built: Survey, rebuild: Callable[[], None]) -> None:
        """Start watching. `built` is how the sources were before the first build read them."""
        self._settings = settings
        self._rebuild = rebuild
        self._state: Hashable = built.state
        self._looked_at: dict[Path, Hashable] = {}
        self._entries: dict[str, Hashable] = {}
        self._observer = Observer()
        self._watches: dict[tuple[Path, int, bool], ObservedWatch] = {}
        self._is_polling = False
        self._is_stopped = False
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._run, name="agent-memory", daemon=True)
        self._observer.start()
        self._thread.start()
        self.wake()

    def follow(self, settings: Settings) -> None:
        if settings != self._settings:
            self._settings = settings
            self.wake()

    def look_at(self, stamps: Mapping[Path, Hashable]) -> None:
        """Watch these paths too. A stamp from before the build also shows a change during it."""
        if stamps != self._looked_at:
            self._looked_at = dict(stamps)
            self.wake()

    def stop(self) -> None:
        self._is_stopped = True
        self.wake()
        self._thread.join()
        self._observer.stop()

    def wake(self) -> None:
        self._woken.set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        path = os.fsdecode(event.dest_path or event.src_path)
        if isinstance(event, events.DirModifiedEvent):  # Linux sends it for each write in there
            before, self._entries[path] = self._entries.get(path), _entries(path)
            if self._entries[path] != before:
                self.wake()
        elif not path.endswith(".jsonl"):
            self.wake()

    def _run(self) -> None:
        while True:
            self._woken.wait(_POLL_SECONDS if self._is_polling else None)
            time.sleep(_SETTLE_SECONDS)
            self._woken.clear()
            if self._is_stopped:
                return
            now = survey_all(self._settings, discover(self._settings))
            before = self._looked_at
            stamps = {path: stamp(path) for path in before}
            # A folder's stamp is the set of its entries.
            folders = {p if isinstance(s, frozenset) else p.parent for p, s in stamps.items()}
            if self._watch(
                now._replace(folders=now.folders | folders, places=now.places - folders)
            ):
                self.wake()  # a new folder may have changed before it was watched
            if now.state != self._state or stamps != before:
                before.update(stamps)
                self._state = now.state
                self._rebuild()

    def _watch(self, now: Survey) -> bool:
        """Watch just what the survey names. Returns whether that is anything new."""
        wanted = set()
        for paths, contents in ((now.places, False), (now.folders, True)):
            for path in paths:
                with suppress(OSError):
                    wanted.add((path, path.stat().st_ino, contents))
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for key, watch in list(self._watches.items()):
            if key not in wanted or watch not in alive:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(key))
        before = len(self._watches)
        for key in wanted - self._watches.keys():
            path, _, contents = key
            try:
                self._watches[key] = self._observer.schedule(
                    self, str(path), event_filter=_CONTENTS if contents else _ENTRIES
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            except OSError as error:
                if not self._is_polling:
                    log.info("agent-memory: cannot watch (%s), so polling instead.", error.strerror)
                self._is_polling = True
        return len(self._watches) > before
