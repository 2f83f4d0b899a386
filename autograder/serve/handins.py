"""Keeps students' uploads and gives receipts. `intake/uploads.py` describes the folder."""

import hashlib
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import uploads
from autograder.intake.uploads import Arrival, Marker, Receipt, Upload
from autograder.messages import Language, Message
from autograder.render import report_name
from autograder.serve import limits
from autograder.serve.course import Course
from autograder.serve.disk import whole
from autograder.serve.people import Member


class HandIns:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def of(self, name: str, student: str) -> list[Upload]:
        return uploads.uploads_in(self._folder(name, student))

    def newest(self, name: str) -> Iterator[Path]:
        """The folder of each student's newest upload."""
        for folder in self._course.handins(name).glob("*/"):
            yield from uploads.upload_folders(folder)[-1:]

    def add(
        self,
        name: str,
        member: Member,
        files: dict[str, bytes],
        time: datetime,
        language: Language,
        *,
        hand_in: bool,
    ) -> Upload:
        """The first of the files is the notebook."""
        notebook, content = next(iter(files.items()))
        arrival = Arrival(
            student=member.student,
            name=member.name,
            notebook=notebook,
            sha256=hashlib.sha256(content).hexdigest(),
            size_bytes=sum(map(len, files.values())),
            time=time,
            language=language,
        )
        self.store(name)
        with self._turns[member.student]:
            earlier = self.of(name, member.student)
            self._check_room([*(upload.arrival for upload in earlier), arrival], hand_in)
            number = earlier[-1].number + 1 if earlier else 1
            folder = self._folder(name, member.student) / f"{number:04}"
            upload = Upload(folder, arrival, None)
            with whole(folder) as partial:
                (partial / uploads.FILES_FOLDER).mkdir(parents=True)
                for file, content in files.items():
                    (partial / uploads.FILES_FOLDER / file).write_bytes(content)
                (partial / uploads.UPLOAD_FILE).write_text(arrival.model_dump_json(), "utf-8")
                if hand_in:
                    upload = _with_receipt(upload, partial / uploads.RECEIPT_FILE, time, "")
        return upload

    def hand_in(self, upload: Upload, time: datetime, accepted_by: str = "") -> None:
        """A receipt is never replaced, so a second click cannot make the work late."""
        path = upload.folder / uploads.RECEIPT_FILE
        with self._turns[upload.arrival.student]:
            if not path.exists():
                with whole(path) as partial:
                    _with_receipt(upload, partial, time, accepted_by)

    def _folder(self, name: str, student: str) -> Path:
        folder = report_name(student).removesuffix(".html")
        return self._course.handins(name) / folder

    def store(self, name: str) -> Path:
        """The folder that `autograder grade` reads. It is made on first use."""
        if not (marker := self._course.handins(name) / uploads.MARKER_FILE).exists():
            with whole(marker) as partial:
                partial.write_text(Marker(written_by="autograder serve").model_dump_json(), "utf-8")
        return marker.parent

    def _check_room(self, arrivals: list[Arrival], hand_in: bool) -> None:
        """Checks stop before hand-ins do, so that checking can never use up the room to hand in."""
        room = limits.ROOM_TO_HAND_IN if hand_in else limits.ROOM_TO_CHECK
        size_mb = sum(arrival.size_bytes for arrival in arrivals) / limits.MB
        if len(arrivals) > room.uploads or size_mb > room.size_mb:
            key = "serve-no-room" if hand_in else "serve-no-room-to-check"
            raise UserError(Message(key, count=str(room.uploads), mb=str(room.size_mb)))
        free_mb = shutil.disk_usage(self._course.server).free / limits.MB
        if not hand_in and free_mb < limits.FREE_MB_TO_CHECK:
            raise UserError(Message("serve-disk-low"))


def _with_receipt(upload: Upload, path: Path, time: datetime, accepted_by: str) -> Upload:
    arrival = upload.arrival
    facts = f"{arrival.student}\n{upload.number}\n{arrival.sha256}\n{time.isoformat()}"
    code = hashlib.sha256(facts.encode()).hexdigest()[:12].upper()
    receipt = Receipt(code=code, time=time, accepted_by=accepted_by)
    path.write_text(receipt.model_dump_json(), "utf-8")
    return replace(upload, receipt=receipt)
