## The command

desk-serving =
    Review page: { $address }
    Only this computer can open it. Every mark is saved at once. Press Ctrl-C to stop.
desk-closed = Marks are saved. The reports and the gradebook in { $path } are up to date.
desk-cannot-listen = Port { $port } of { $host } cannot be used ({ $cause }). Choose another with --port.
desk-behind = Your marks are saved, but the reports and the gradebook do not have them all yet.

## Every page

desk-title = Review
desk-undo = Undo
desk-hide-names = Hide names
desk-show-names = Show names
desk-class-page = Class page
desk-other-language = 中文
desk-student-number = Student { $number }
desk-out-of = out of { $points }
desk-to-mark = To mark
desk-stale = Look again
desk-waiting = { $count ->
        [0] Nothing is waiting for you
        [one] 1 answer to mark
       *[other] { $count } answers to mark
    }

## Overview

desk-saved-at-once = Each mark is saved at once. Reports and the gradebook follow by themselves.
desk-start = Start marking
desk-written = Written answers
desk-undecided = Automatic checks that need your decision
desk-automatic = Automatic checks
desk-automatic-help = Open one to change its points.
desk-count-waiting = { $count } to mark
desk-count-stale = { $count } to look at again
desk-count-marked = { $count } marked
desk-count-missing = { $count } not found
desk-students = Students
desk-search = Find a student
desk-pending = { $points } pending
desk-unused = { $count ->
        [one] 1 earlier mark is
       *[other] { $count } earlier marks are
    } kept under a student id or a check that the latest grading did not grade. Such marks apply again if it returns.
desk-checks = Checks
desk-notebook = The notebook as it ran

## Marking

desk-criteria = Criteria
desk-answers = Answers
desk-previous = Previous answer
desk-next = Next answer
desk-next-waiting = Next to mark
desk-more = { $count } more
desk-count-equal = { $count } equal answers
desk-stale-help = This has changed since you gave it { $points }. The points stay pending until you save again.
desk-missing-help = No answer was found under this question's label. Here is all the text that the student added; if the answer is there, mark it.
desk-nothing-written = No answer was found, and the student added no text to the notebook.
desk-automatic-points = The grader gave { $points } of { $most }.
desk-points = Points
desk-full = Full
desk-comment = Comment
desk-reason = Reason for the change
desk-comment-help = The student will see it.
desk-together = For all { $count } with this answer
desk-other-results = Same answer, other run results ({ $count }):
desk-save = Save
desk-save-next = Save and go on
desk-remove = Remove mark
desk-keys = Type the points, then `Enter`. `J` next, `K` previous, `O` overview. In the comment: `Shift+Enter` new line, `Esc` back.
desk-evidence = From the student's own run
desk-prediction = Prediction
desk-record = Record
desk-values = Automatic results
desk-added = All text that the student added

## Replies

desk-saved = { $count ->
        [one] Saved: { $points }
       *[other] Saved: { $points } for { $count } students
    }
desk-removed = Mark removed
desk-long-comment = Not saved: a comment can have at most { $most } characters.
desk-offline = `autograder review` does not answer, so your last action may not be saved. Start it again and open the address that it prints.
desk-http-error = { $kind ->
        [forbidden] Refused. Open the whole address that `autograder review` printed; it changes at every start.
        [absent] This page, student or check is not in the latest grading. Go back to the overview.
       *[other] The request failed ({ $status }). Reload the page and try again.
    }
desk-changed = Not saved: a regrade or somebody else has changed this meanwhile. Look at it again, then save.
desk-bad-points = Not saved: the points must be a number from 0 to { $most }.
desk-needs-reason = Not saved: give a reason for this change.
desk-which-attempt = Not saved: choose one of the attempts.
desk-done = Saved: { $what }

## Undo

desk-redo = Redo
desk-nothing-to-undo = You have nothing to undo.
desk-nothing-to-redo = You have nothing to redo.
desk-after-undo = Undone: { $what }. Z redoes it.
desk-after-redo = Redone: { $what }
desk-action-mark = { $points } for “{ $check }”, { $who }
desk-action-unmark = removing the mark for “{ $check }”, { $who }
desk-action-adjust = { $what } ({ $who })
desk-action-unadjust = taking back “{ $kind }” ({ $who })
desk-action-unused = a decision on work that the latest grading does not have
desk-count-students = { $count } students
desk-unsaved = Not saved
desk-discard = Discard
desk-saved-by = Saved: { $points }, by { $author }

## Grades

desk-site = Course
desk-take = Take this question
desk-take-over = Take it over
desk-give-up = Give it up
desk-taken = Taken by { $author }
desk-is-yours = The question is yours.
desk-given-up = The question is free again.
desk-taken-meanwhile = Somebody has just taken this question, or given it up.
desk-marked-by = Marked by
desk-told = The student is told
# A regular expression for the part of a student's message that only promises the teacher's look.
desk-promise-pattern = (?i)(?:,? so |; (?:until then )?)your teacher[^.]*|(?:^|(?<=\.) )your teacher[^.]*\.?
desk-download = Download the grades
desk-next-step = `autograder export` fills in your platform's sheet, and `autograder gradebook` makes one for the term.
desk-changes = Changed by the last grading
desk-choices = Choose the attempt that counts
desk-ungraded = Could not be graded
desk-students-waiting = { $count ->
        [one] 1 student needs your decision
       *[other] { $count } students need your decision
    }
desk-choose = Choose the attempt
desk-choose-first = This student has several attempts. First choose the one that counts.
desk-late = Late: −{ $percent }%
desk-sum-earned = Earned { $points }.
desk-sum-late = Late: −{ $percent }%.
desk-sum-bonus = Bonus: +{ $points }.
desk-sum-final = That makes { $points }.
desk-handed-in = Handed in { $time }.
desk-was-due = Due { $time }.
desk-marked-late = The platform marked it late.

## Decisions on a student

desk-adjustments = Decisions
desk-adjustments-help = The student sees each, with its reason.
desk-teacher-only = Only the teacher can change these.
desk-adjust-reason = Reason
desk-take-back = Take back
desk-overtaken = No longer applies: the hand-in has changed
desk-adjust-attempt = Attempt that counts
desk-adjust-attempt-help = Each was graded by itself. Your choice holds until another arrives.
desk-attempt-number = Attempt { $number }
desk-from = From { $source }.
desk-view = View
desk-adjust-grade = Grade by hand
desk-adjust-grade-help = The points for the whole assignment, before any late penalty. They count until a notebook can be graded.
desk-adjust-deadline = Extension
desk-adjust-deadline-help = This student's own deadline, year first. It comes before the roster's and the class's.
desk-until = Until
desk-adjust-waiver = Waive the late penalty
desk-adjust-waiver-help = The work stays marked as late, and loses nothing.
desk-adjust-bonus = Bonus
desk-adjust-bonus-help = Added after any late penalty. The grade may pass the maximum.
desk-adjust-excuse = Excuse
desk-adjust-excuse-help = No grade is given, and the assignment is left out of this student's term.
