"""Grades a class into an output folder."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from pathlib import Path

from autograder.grading.attempts import Batch, note_of
from autograder.grading.cache import CachingRunner
from autograder.grading.inputs import Inputs
from autograder.grading.kept import Kept, kept_runs
from autograder.grading.memo import Memo
from autograder.grading.oldfolder import carried_over, check_settings
from autograder.grading.options import Options
from autograder.grading.reference import Reference
from autograder.grading.renamed import former_name, starter_digest
from autograder.grading.solution import load_solution
from autograder.grading.submission import header_for
from autograder.grading.workers import Workers
from autograder.intake import HandIn
from autograder.kernel.environment import cores
from autograder.results import ClassResults
from autograder.rubric.assignment import Assignment
from autograder.runs import Host
from autograder.sandbox.scratch import ScratchRoot
from autograder.store import OutputFolder

Track = Callable[[Iterator[object], int], Iterable[object]]
"""Passes on an item for each finished student, given their number; a progress bar."""
_STUDENTS_PER_WORKER = 20
"""Each worker fills its own caches first, which fewer would not repay."""


def grade_class(
    assignment: Assignment,
    submissions: Path | None,
    options: Options,
    host: Host,
    track: Track = lambda finished, _: finished,
) -> ClassResults:
    """Grades `submissions`, and again all that the folder has from other sources."""
    solution = load_solution(assignment)
    with ExitStack() as stack:
        workspace = stack.enter_context(closing(ScratchRoot())).new_folder()
        inputs = Inputs(submissions, options)
        intake, earlier = inputs.hand_ins(workspace), inputs.earlier_hand_ins(workspace).handins
        header = header_for(assignment, solution.all_mistakes, host, options.language)
        unmatched = (note_of(reason, options, "teacher") for reason in intake.unmatched)
        header = header.model_copy(
            update={
                "unmatched": tuple(dict.fromkeys(unmatched)),
                "deadline": inputs.deadline,
                "late_percent_per_day": inputs.settings.late_percent_per_day,
            }
        )
        renamed = former_name(options.out, assignment)
        folder = stack.enter_context(OutputFolder.for_grading(options.out, header, renamed))
        if not inputs.remembered:
            check_settings(options, intake, folder.previous)
        carried = carried_over(folder.previous, intake, inputs, header)
        inputs.keep(assignment.folder, starter_digest(assignment))
        jobs = options.jobs or host.jobs
        kept, reuse = kept_runs(assignment.course, host), options.reuse_cache
        caching = CachingRunner(host, folder.cache, kept=kept, reuse=reuse, jobs=jobs)
        drawn = (kept or Kept(assignment.course)) if reuse else None
        workers = stack.enter_context(closing(Workers()))
        reference = Reference(solution, workers.share(caching), workspace, drawn)
        memo = Memo(workers.share(folder.cache), reference, options.language)
        before = {handin.student: handin for handin in earlier}
        batch = Batch(reference, memo, folder, options, header, before, carried)
        absent = carried.keys() - {handin.student for handin in intake.handins}
        handins = [*intake.handins, *map(HandIn, absent)]

        # More students than kernels are under way, as several may wait for one shared run.
        at_once, processes = 2 * jobs, min(cores(), jobs, len(handins) // _STUDENTS_PER_WORKER)
        grade = workers.start(lambda number: batch.graded(handins[number]), processes, at_once)
        pool = stack.enter_context(ThreadPoolExecutor(at_once))
        try:
            futures = [pool.submit(lambda n: folder.take(grade(n)), n) for n in range(len(handins))]
            for _ in track((future.result() for future in as_completed(futures)), len(futures)):
                pass
        except BaseException:
            batch.stopping = True
            pool.shutdown(wait=False, cancel_futures=True)
            workers.close()  # First, or they would report the end of each run as our fault.
            host.close()
            raise
        return folder.finish(reference.untested)
