"""Takes a notebook through to its last cell, on as many kernels as that needs.

When a cell costs a kernel its life, a new one runs the earlier cells again, unseen, and goes on
from the next. What was observed the first time stands.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing

from autograder.kernel.client import Client, Step
from autograder.kernel.drawing import DRAWING_CPU_S
from autograder.kernel.link import BACKSTOP_FACTOR, KernelLost, Link
from autograder.runs import CellRun, Ending, Observation, RunRequest, RunResult

IDLE_CELLS = 4
"""A notebook may be idle for as long as this many cells may."""
_REPLAY_FACTOR = 2
_RUNAWAY_REPLAY_S = 0.5
"""For a cell that was interrupted: enough to define what it defined before it ran away."""
_RESTART_COST_S = 0.1
_TIMED_OUT = (Ending.CPU_LIMIT, Ending.IDLE_LIMIT)


class Execution:
    def __init__(self, request: RunRequest) -> None:
        self._request = request
        self._steps: dict[int, Step] = {}
        """By position in the request, as are the sets."""
        self._lost: set[int] = set()
        self._died_once: set[int] = set()
        limits = request.limits
        self._cpu_left_s = limits.total_cpu_s
        self._idle_left_s = IDLE_CELLS * limits.cell_idle_s
        self._drawing_left_s = DRAWING_CPU_S
        self._replay_left_s = _REPLAY_FACTOR * (self._cpu_left_s + self._idle_left_s)
        self._wall_left_s = BACKSTOP_FACTOR * (self._cpu_left_s + self._idle_left_s + 1)

    def run(self, connect: Callable[[], AbstractContextManager[Link]]) -> RunResult:
        with closing(Client(self._request)) as client:
            while len(self._steps) < len(self._request.cells) and self._has_time():
                with connect() as link:
                    link.drawing_room_s = self._drawing_left_s
                    self._use(link, client)
                self._drawing_left_s -= link.drawing_s
                self._replay_left_s -= _RESTART_COST_S
        return self._result(client)

    @property
    def unsupported(self) -> str | None:
        """The first module that a kernel said it could not adapt."""
        return next((name for step in self._steps.values() for name in step.unsupported), None)

    def _use(self, link: Link, client: Client) -> None:
        for position in range(len(self._request.cells)):
            if position not in self._lost and not (
                self._has_time() and self._advance(position, link, client)
            ):
                return

    def _has_time(self) -> bool:
        return min(self._cpu_left_s, self._idle_left_s, self._replay_left_s, self._wall_left_s) > 0

    def _advance(self, position: int, link: Link, client: Client) -> bool:
        """Runs one cell, and says whether the kernel can take another."""
        number, source = self._request.cells[position]
        if not source.strip():
            self._steps[position] = Step(CellRun(number), {}, (), ())
            return True
        limits, earlier = self._request.limits, self._steps.get(position)
        cpu_s, idle_s = limits.cell_cpu_s, limits.cell_idle_s
        if earlier is None:
            cpu_s, idle_s = min(cpu_s, self._cpu_left_s), min(idle_s, self._idle_left_s)
        elif earlier.cell.ending in _TIMED_OUT:
            cpu_s, idle_s = min(cpu_s, _RUNAWAY_REPLAY_S), min(idle_s, _RUNAWAY_REPLAY_S)
        cpu_before_s, survived = link.cpu_s, True
        try:
            if earlier is None:
                step = client.run_cell(link, number, source, cpu_s, idle_s)
            else:
                client.run_unseen(link, number, source, cpu_s, idle_s)
        except KernelLost as lost:
            if lost.ending is None and position not in self._died_once:
                # Something else on the machine may have killed it. Only a repeat is the cell's.
                self._died_once.add(position)
                self._replay_left_s -= link.cpu_s - cpu_before_s + link.idle_s
                return False
            cell = CellRun(number, lost.ending or Ending.CRASHED, cpu_s=link.cpu_s - cpu_before_s)
            step, survived = Step(cell, {}, (), ()), False
        used_cpu_s, used_idle_s = link.cpu_s - cpu_before_s, link.idle_s
        self._wall_left_s -= link.wall_s
        if earlier is None:
            self._steps[position] = step
            # Less the time that it took to stop the cell.
            self._cpu_left_s -= min(used_cpu_s, cpu_s)
            self._idle_left_s -= min(used_idle_s, idle_s)
        else:
            self._replay_left_s -= used_cpu_s + used_idle_s
        if not survived:
            self._lost.add(position)
        return survived

    def _result(self, client: Client) -> RunResult:
        steps = list(self._steps.values())
        unreached = self._request.cells[len(steps) :]
        observations: dict[str, tuple[Observation, ...]] = {}
        for step in steps:
            for key, observation in step.observations.items():
                observations[key] = (*observations.get(key, ()), observation)
        return RunResult(
            (
                *(client.with_outputs(step.cell) for step in steps),
                *(CellRun(n, Ending.NOT_RUN) for n, _ in unreached),
            ),
            observations,
            tuple(dict.fromkeys(name for step in steps for name in step.names)),
            tuple(dict.fromkeys(name for step in steps for name in step.reached)),
        )
