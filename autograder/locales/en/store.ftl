store-busy = { $path }: another autograder is writing to this folder. Wait until it has finished, then try again.
store-other-assignment = { $path } holds the results of "{ $found }", so it cannot take those of "{ $wanted }". Choose another folder with --out.
store-foreign-files = { $path } already holds { $names }, which autograder did not write and would overwrite. Choose an empty folder with --out.
store-newer-format = { $path } was written by a newer version of autograder. Upgrade autograder to use it.
store-no-results = { $path } holds no results. Give the folder that `autograder grade` wrote (its --out).
store-unfinished = { $path }: the last grading has not finished. If it was interrupted, run the same `autograder grade` command again; it resumes, and your marks are kept.
store-grade-again = { $path }: the working files in `.autograder` are missing or damaged. Run `autograder grade` into this folder again; your marks are kept.
store-marks-damaged = { $path }, which holds your marks, is damaged and has been left as it is. Restore it from a backup, or move it away to start without marks.
store-denied = Cannot write { $path }. If it is open in another program, such as Excel, close it; otherwise check its permissions. Then try again.
store-disk-error = Cannot use { $path }: { $cause }. If the disk is full, free some space, then try again. What was saved before is intact.
store-mark-stale = This has changed since your teacher marked it, and awaits another look.
store-marks-lost = { $path }, which holds your marks, is missing, empty, damaged or older than it was. Nothing has been changed. To get your marks back, copy { $copy } over it. To go on without them, delete that copy, and the file too if it is damaged.

## What the folder remembers

store-no-source = { $path } has no hand-ins to grade again. Give a folder, an archive or a notebook.
store-not-remembered = The folder remembers nothing called "{ $name }". --forget takes one of: { $known }.
store-copy-lost = { $path } has lost its copy of { $name }. Give that again, or drop it with --forget.
store-settings-damaged = { $path }, which holds the folder's roster, deadline and sources, is damaged. Restore it from a backup, or delete it and grade the class again with all its options. Your marks are kept.
store-give-again = { $path } was graded with { $flags }, and has no record of the values. Give them once more, and it will remember them. To do without, add such as `--forget { $one }`.
store-class-first = { $path } has no copy of the hand-ins behind its results, so their students would be lost. First grade the class's own download into it once more, or choose another folder with --out.
store-renamed = The assignment has a new name, so { $old } is now { $new }, with its marks.
store-sources = This folder holds hand-ins from: { $names }. --forget NAME drops one.
store-carried = Results kept as they were, since the folder has no copy of their hand-ins: { $count }. Grade the class's download once more to renew them.
store-untested = Hidden data does not change the answer to these checks, so a pasted value would pass: { $checks }.

## Whose grade changed

store-changes = Grades that changed: { $count } (also in `autograder review` and results.json)
store-change = - { $who }: { $before } → { $after } ({ $reason })
store-change-reasons = { $reasons }
store-change-arrived = new hand-in { $file }
store-change-gone = { $file } is gone, or no longer matches this student
store-change-moved = the hand-in is now under { $student }
store-change-roster = the roster changed
store-change-rubric = the rubric's points changed
store-change-attempts = another attempt, which awaits your choice
store-change-file = { $new } counts in place of { $old }
store-change-work = the notebook changed
store-change-penalty = late penalty from { $old }% to { $new }%
store-change-judged = the same notebook, judged anew in: { $checks }
store-change-checks = other points in: { $checks }
store-change-stale = a mark needs another look
store-grade-none = no row
store-grade-final = { $points }
store-grade-pending = { $points } + { $pending } pending

## Attempts, and the teacher's decisions on a student

store-attempts-waiting = Students for whom you must choose the attempt that counts: { $count }. `autograder review` shows the score of each.
store-attempt-awaited = You handed in more than one version, and they differ here. Your teacher will choose which counts.
store-attempt-choose = Choose in `autograder review` which attempt counts: { $attempts }.
store-attempt-score = { $file } ({ $score })
store-adjusted-deadline = Own deadline: { $value }
store-adjusted-waiver = Late penalty waived
store-adjusted-attempt = The attempt that counts: { $value }
store-adjusted-excuse = Excused from this assignment
store-adjusted-grade = Graded by hand: { $value }
store-adjusted-bonus = Bonus: +{ $value }
store-adjustment-reason = { $what }. Reason: { $reason }
store-adjustment-stale = No longer applies, since the hand-in has changed. { $what }. Reason: { $reason }
