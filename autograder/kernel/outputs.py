"""nbclient runs each cell over our channel, and builds the outputs that Jupyter would show."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from nbclient import NotebookClient
from nbformat import NotebookNode

from autograder.kernel.link import REPLY, Link, Message
from autograder.kernel.protocol import MEDIA
from autograder.runs import Output

MAX_RUN_OUTPUTS = 5000
_MAX_NAMED_DISPLAYS = 500
"""One update rewrites every display of its name, so many of them would take quadratic time."""
_QUIET = logging.Logger(__name__, logging.CRITICAL)


@dataclass
class _Channel:
    receive: Callable[[], Message]

    async def get_msg(self, timeout: float | None = None) -> dict[str, Any]:
        kind, content = self.receive()
        header = {"msg_type": kind, "msg_id": ""}
        return {"header": header, "parent_header": header, "msg_type": kind, "content": content}


class _KernelClient:
    """What nbclient needs of one. The link enforces the limits, and raises if the kernel dies."""

    def __init__(self) -> None:
        self.iopub_channel = _Channel(self._next_output)
        self.shell_channel = _Channel(lambda: (REPLY, self.reply))
        self._outputs_left = MAX_RUN_OUTPUTS
        self._names_left = _MAX_NAMED_DISPLAYS

    def prepare(self, link: Link, number: int, cpu_s: float, idle_s: float) -> None:
        self._link, self._terms = link, (number, cpu_s, idle_s)
        self.reply: dict[str, Any] = {}
        self.is_cut = False

    def execute(self, code: str, **_: object) -> str:
        self._link.start_cell(code, *self._terms)
        return ""

    def is_alive(self) -> bool:
        return True

    def _next_output(self) -> Message:
        while (message := self._link.next_message())[0] != REPLY:
            if self._outputs_left:
                self._outputs_left -= 1
                return message[0], self._checked(message)
            self.is_cut = True
        self.reply = message[1]
        return "status", {"execution_state": "idle"}

    def _checked(self, message: Message) -> dict[str, Any]:
        """nbclient trusts a kernel, so it gets a message only as rebuilt from checked parts."""
        match message:
            case "stream", {"name": "stdout" | "stderr" as name, "text": str(text)}:
                return {"name": name, "text": text}
            case "error", {"traceback": str(text)}:
                return {"ename": "", "evalue": "", "traceback": [text]}
            case (
                "display_data" | "update_display_data" as kind,
                {"media": str(media), "data": str(data), "display_id": str(name)},
            ) if media in MEDIA:
                if name and kind == "display_data":
                    self._names_left -= 1
                    name = name if self._names_left >= 0 else ""
                return {"data": {media: data}, "metadata": {}, "transient": {"display_id": name}}
        raise ValueError("not an output")


class ExecutedNotebook:
    """Its cells have no metadata, so no tag of a student's can change how one is run."""

    def __init__(self) -> None:
        self._client = NotebookClient(
            NotebookNode(cells=[]), allow_errors=True, record_timing=False, log=_QUIET
        )
        self._client.kc = self._kernel = _KernelClient()  # type: ignore[assignment]
        self._cells: dict[int, NotebookNode] = {}
        self._loop = asyncio.SelectorEventLoop()

    def close(self) -> None:
        self._loop.close()

    def run_cell(
        self, link: Link, number: int, source: str, cpu_s: float, idle_s: float
    ) -> tuple[dict[str, Any], bool]:
        """Gives the kernel's reply, and whether any output was left out."""
        self._kernel.prepare(link, number, cpu_s, idle_s)
        self._cells[number] = NotebookNode(cell_type="code", source=source, metadata={})
        self._client.nb.cells.append(self._cells[number])
        self._execute_last()
        return self._kernel.reply, self._kernel.is_cut

    def outputs(self, number: int) -> Iterator[Output]:
        """As they stand now: a later cell may update a display."""
        for output in self._cells.get(number, NotebookNode()).get("outputs", ()):
            if output.output_type == "stream":
                yield Output(output.name, output.text)
            elif output.output_type == "error":
                yield Output("traceback", *output.traceback)
            else:
                yield from (Output(MEDIA[kind], data) for kind, data in output.data.items() if data)

    def _execute_last(self) -> None:
        if asyncio._get_running_loop():  # As in Jupyter. A thread can run only one loop.
            with ThreadPoolExecutor(1) as pool:
                pool.submit(self._execute_last).result()
            return
        cells = self._client.nb.cells
        try:
            self._loop.run_until_complete(
                self._client.async_execute_cell(cells[-1], len(cells) - 1)
            )
        finally:
            if left := asyncio.all_tasks(self._loop):
                for task in left:
                    task.cancel()
                self._loop.run_until_complete(asyncio.gather(*left, return_exceptions=True))
