## Shared

page-comma = { ", " }
page-colon = { ": " }
page-cell = cell { $number }
page-cell-line = cell { $number }, line { $line }
page-footer = Made by autograder
page-status-passed = Passed
page-status-partial = Partly right
page-status-failed = Not right
page-status-missing = Not found
page-status-error = Error
page-status-review = Awaits marking
page-status-deferred = Decided at grading
page-state-graded = Graded
page-state-unreadable = The file could not be read
page-state-unreadable-help = There is no score yet, and this is not a zero. Save the notebook again from Jupyter as an .ipynb file, and check that it opens before you hand it in.
page-state-not_submitted = Nothing handed in
page-state-not_submitted-help = No file was found under your name or id, so there is no score. If you did hand one in, tell your teacher its name and when you sent it.
page-state-grader_error = The grader failed
page-state-grader_error-help = The fault is the grader's, not yours. There is no score yet, and this is not a zero: the notebook has to be graded again.

## A student's score

page-report = Feedback report
page-self-check = Self-check
page-earned = Earned
page-awaiting = Awaiting your teacher
page-at-grading = Decided at grading
page-lost = Lost
page-so-far = so far; up to { $most } once all is marked
page-total-line = Score: { $score } / { $max } ({ $pending } still to be decided, { $lost } lost)
page-late = Late
page-late-penalty = Handed in late: { $percent }% comes off the points earned.
page-bonus = Your teacher added { $points }.
page-final = The final score is { $final }.
page-excused = Excused
page-excused-help = You are excused from this assignment, so it does not count.
page-provisional = This result is provisional. Grading runs your notebook again on other data, and your teacher marks the written answers.
page-file = File
page-handed-in = Handed in
page-other-attempts = Other attempts, not graded

## Advice and checks

page-fix-first = What to fix first
page-nothing-to-fix = Nothing to fix: every check passed.
page-nothing-to-fix-yet = Nothing to fix so far: no points were lost.
page-costs = −{ $points }
page-at-stake = Points that are undecided because of this: { $points }.
page-cause-raised = The code stops with an error
page-cause-limit = The code was stopped at a limit
page-cause-unwritten = Not written yet
page-cause-our_machine = The code cannot run on the grading computer
page-cause-no-experiment = The experiment is still to do
page-then = After that:
page-unfilled = Answers still to write
page-hint = Hint:
page-hint-line = Hint: { $hint }
page-also-lost = This affects:
page-also-lost-line = This affects: { $checks }.
page-not-charged = Not charged again:
page-not-charged-line = Not charged again: { $checks }.
page-follows = Root cause:
page-checks = All checks
page-passed-count = { $passed } of { $count } checks passed
page-marked = Your teacher's mark: { $points }
page-comment-line = Your teacher: { $comment }
page-mark-stale = This mark was for an earlier version of your work. It does not count until your teacher has looked again.
page-notes = Good to know
page-column-check = Check
page-column-result = Result
page-column-points = Points
page-column-reason = Reason

## The experiment

page-experiment = Your experiment
page-experiment-help = Numbers from running your own notebook
page-before = Before the change
page-after = After
page-knob = You changed this
page-unchanged = No change
page-your-prediction = Your prediction
page-prediction-free = A prediction that turns out wrong costs nothing. What counts is making one and testing it.
page-no-prediction = No prediction was found.
page-happened = What happened
page-nothing-moved = None of the results that could be computed moved.
page-your-point = Your experiment
page-curve = The lesson's own code, at other values
page-your-record = Your record
page-order = Did the prediction come first?
page-order-confirmed = Yes. An earlier version of your notebook has the prediction, with the setting still unchanged.
page-order-contradicted = An earlier version of your notebook suggests that the change came first. Versions do not tell the whole story, so this is for your teacher to judge.
page-order-not-shown = Not shown. A finished notebook cannot prove what was written first. This costs nothing, unless a check above asks for it.

## The notebook

page-notebook = Your notebook, as it ran
page-notebook-help = Run afresh from top to bottom; saved outputs are not used
page-figure = Figure drawn by this cell
page-pasted = Picture pasted into this cell
page-image-omitted = [image not included]
page-needs-jupyter = Part of this output can be shown only in Jupyter. This does not affect the score.
page-cut = Too long to show in full. This does not affect the score.
page-cells-cut = Cells not shown here: { $count }. This does not affect the score.
page-ending-raised =
    { $line ->
        [none] This cell stopped with an error.
       *[other] This cell stopped with an error at line { $line }.
    }
page-ending-cpu_limit = This cell was stopped: it used up its computing time.
page-ending-idle_limit = This cell was stopped: it slept or waited for too long.
page-ending-memory_limit = This cell was stopped: it used too much memory.
page-ending-disk_limit = This cell was stopped: it wrote too much to disk.
page-ending-process_limit = This cell was stopped: it started too many processes.
page-ending-crashed = Python crashed in this cell.
page-ending-not_run = This cell did not run: the notebook had used up its time.

## The class

page-class = Class overview
page-teacher-only = For the teacher only
page-unsandboxed = These notebooks ran without the sandbox. They could have read the solution or changed files on this computer, so trust the results only as far as you trust their authors.
page-graded-line = Graded { $graded } of { $count }.
page-scores-line = Mean { $mean }, median { $median }, out of { $max }.
page-median = Median score
page-median-so-far = Median so far
page-answers-to-mark = Answers to mark
page-students-to-see = Students to look at
page-students = Students
page-student-count =
    { $count ->
        [one] 1 student
       *[other] { $count } students
    }
page-scores = Scores and mistakes
page-distribution = Score distribution
page-distribution-pending = Points that await marking are not counted yet.
page-pass-rates = Pass rate by check
page-no-points = No points
page-lost-points = Lost points
page-mistakes = Common mistakes
page-shared-values = The same unexplained wrong value
page-shared-values-help = A shared slip, or a right answer that the rubric does not accept yet.
page-experiments = Experiments
page-predictions = Prediction
page-new-value = New value
page-not-computed = Not computed
page-chart = { $outcome } against { $knob }. The table has the same numbers.
page-chart-dot = After; a larger dot is more students
page-chart-left-out = Not drawn: { $count }, with no number to draw or with a result that differed from the class's before the change.
page-how-many = (how many)
page-log-scale = (log scale)
page-similar = Unusually alike
page-similar-help = What they share is highlighted. A hint, not proof. It changes no score, and students never see it.
page-similar-line = Unusually alike pairs: { $count }.
page-all-students = All students
page-search = Search by id, name or remark
page-column-student = Student
page-column-name = Name
page-column-waiting = To mark
page-column-final = Final score
page-column-before = Before
page-column-now = Now
page-changes = Grades that changed in this grading
page-column-remarks = Flags, and first thing to fix

## What needs a person

page-attention = Needs a person
page-no-attention = Nothing needs your attention.
page-to-mark =
    { $count ->
        [one] 1 written answer awaits marking.
       *[other] { $count } written answers await marking.
    }
page-to-mark-help = To mark, run `autograder review` on this folder.
page-undecided = The grader could not decide: { $check }
page-attempt-undecided = Choose which attempt counts
page-untested = Hidden data could not test these checks, so a pasted answer would pass them: { $checks }.
page-stale-marks = The answer changed after you marked it
page-remarks = The grader left a remark
page-unmatched = Files that match nobody
page-unmatched-line = Files that match nobody: { $count }.
page-flag-not_attempted = Not attempted
page-flag-not_attempted-help = The parts left to the student were not done.
page-flag-untouched_starter = Untouched starter
page-flag-untouched_starter-help = The file is the starter as it was handed out. It may be the wrong copy.
page-flag-other_assignment = Another assignment
page-flag-other_assignment-help = The notebook seems to belong to a different assignment.
page-flag-fixed_values = Values ignore the data
page-flag-fixed_values-help = A result stayed the same when the data changed, as a typed-in number would.
page-flag-limit_reached = Reached a limit
page-flag-limit_reached-help = A cell was stopped for its use of time, memory, disk or processes.
page-flag-stale_outputs = Saved outputs differ
page-flag-stale_outputs-help = The code does not reproduce the outputs saved in the file. Running cells out of order often does this.
page-flag-missing_library = Library not installed
page-flag-missing_library-help = The notebook imports a library that this computer lacks. If it is allowed, install it and grade again.
page-flag-unsteady = Results differ from run to run
page-flag-unsteady-help = Two runs on the same data gave different values, usually because random numbers have no fixed seed. One run cannot show whether such a value is right, so those checks are yours to decide.
