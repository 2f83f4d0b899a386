## The command

serve-serving = Serving { $path } at { $address }. Ctrl+C stops it.
serve-first-link = The teacher's link, which works once and for one day: { $link }
serve-no-link = For a new teacher's link, run the same command with --link.
serve-not-linux = The course site runs uploads only in the sandbox, which needs Linux. On macOS and Windows, start it in a container, as docs/serve.md shows.
serve-no-sandbox = The course site never runs an upload without the sandbox, so it cannot start here. `autograder doctor` says what this computer lacks.
serve-plain-http = Over plain HTTP, anybody on the network can read links, work and grades. Put the site behind HTTPS and give its address with --url, as docs/serve.md shows; or accept the risk with --allow-http.
serve-bad-url = "{ $url }" is not a site's address. Write it as https://ml.example.edu, with a port if need be, and with no path.
serve-running = { $path } is already being served. For a new teacher's link, add --link.
serve-damaged = { $path } is damaged and has been left as it is. Restore it from a backup. Hand-ins and marks are in other files.

## Every page

serve-course = Course
serve-people = People
serve-leave = Sign out
serve-assignments = Assignments
serve-problem = That did not work
serve-to-course = Back to the course
serve-offline = The server did not answer, so this may not have been saved. Reload the page to see, then try again.
serve-reload = Reload
serve-refused = { $kind ->
        [stranger] You are not signed in. Open your personal link again.
        [forbidden] This page is not open to you.
        [absent] There is no such page.
        [large] That is more than { $mb } MB, and nothing was kept. A notebook is much smaller once its outputs are cleared.
        [often] That was too often, and nothing was kept. Wait a minute, then try again.
        [stale] This page is out of date, and nothing was kept. Reload it, then try again. The site needs cookies.
       *[other] The request failed (HTTP { $status }).
    }
serve-wrong-host = The site does not answer to this name. Start it with --url and the address that people use.
serve-disk-trouble = The server could not use its disk ({ $cause }), so this was not saved. All that was saved before is safe. Tell your teacher, and try again later.
serve-choose-file = Choose a file first.
serve-same-name = Two files are both called { $name }. Rename one.
serve-text-length = Write something, of at most { $most } characters.
serve-due = Due
serve-handed-in = Handed in
serve-not-handed-in = Not handed in
serve-version = Version { $number }
serve-receipt = Receipt
serve-notebook = Notebook
serve-upload = Upload
serve-download = Download
serve-add = Add
serve-save = Save
serve-cancel = Cancel

## Signing in

serve-door = Open your personal link
serve-door-help = Your teacher gives it to you. There is no password.
serve-door-key = Your link, or its part after the #
serve-door-enter = Sign in
serve-wrong-link = This link does not work: it is mistyped, revoked or used up. Ask your teacher for a new one.

## A student's pages

serve-nothing-published = There are no assignments yet.
serve-late-costs = each day late costs { $percent }%
serve-get-pack = Download the pack
serve-steps = Predict, then change
serve-step-predict = Write your prediction, leave the setting as it is, and press Check.
serve-step-change = Change the setting, run the notebook, record what happened, and check again. Keep the words of your prediction.
serve-step-hand-in = Hand it in.
serve-locked = Your prediction is locked:
serve-not-locked = This version does not lock a prediction. That takes one that says what you expect, with every setting unchanged.
serve-never-locked = No earlier version locked your prediction. That costs points only if the assignment says so.
serve-send = Send your notebook
serve-notebook-help = The .ipynb file, saved. In Colab: File → Download → Download .ipynb.
serve-helpers = It needs files of my own
serve-helpers-help = Your own modules or data. The pack's files are here already.
serve-check = Check
serve-check-and-hand-in = Check and hand in
serve-hand-in = Hand in version { $number }
serve-past-deadline = The deadline has passed. What you hand in now counts as late.
serve-late-confirm = The deadline has passed. This hand-in will be late, and may replace your earlier one. Hand it in?
serve-checking = { $ahead ->
        [0] Checking…
       *[other] Waiting, with { $ahead } ahead of you…
    }
serve-check-delayed = The server has trouble running checks, and will try again. Your upload is kept, and you can hand it in.
serve-whole-check = See every check, and your notebook as it ran
serve-your-hand-in = Your hand-in
serve-only-checked = You have not handed in yet. A check is not a hand-in.
serve-newer-than-hand-in = Your newest version is not handed in.
serve-all-versions = All that you have sent ({ $count })
serve-not-newest = You have sent a newer version since. Reload the page.
serve-closed = Your grade has been returned, so this assignment takes no more uploads.
serve-too-long = Your code and text have more than { $most } characters. If you pasted data into a cell, put it in a file, and send that with the notebook.
serve-many-files = Send at most { $most } files.
serve-queue-full = Too many checks are waiting, and nothing was kept. Try again in a few minutes. You can still hand in.
serve-disk-low = The server's disk is nearly full, so it takes only hand-ins. Tell your teacher.
serve-no-room-to-check = You have used up this assignment's checks ({ $count } uploads or { $mb } MB). You can still hand in.
serve-no-room = You have used up this assignment's uploads ({ $count } uploads or { $mb } MB). Send the notebook to your teacher.
serve-your-grade = Your grade
serve-read-report = Read your report
serve-appeal = Ask for another look
serve-appeal-check = At which check?
serve-appeal-reason = Why?
serve-appeal-send = Send the request
serve-appeal-sent = Your request is sent. The reply will be on this page.
serve-appeal-waits = No reply yet.
serve-appeal-again = For each check, you can have one request waiting, and { $most } in all.

## The course

serve-empty = The course is empty. Start from a notebook of yours, or take an assignment that is ready.
serve-published = Published
serve-unpublished = Not published
serve-appeals-open = Requests to answer: { $count }
serve-mark = Mark
serve-needs-roster = Upload a roster, so that students get their links.
serve-term = One sheet for the term
serve-weight = Weight of { $name }
serve-drop-lowest = Lowest grades to leave out
serve-make-sheet = Make the sheet
serve-new = New assignment
serve-solved = Your solved notebook
serve-short-name = Short name, such as hw1
serve-its-files = The data and modules that it uses
serve-more-files = A whole folder, or a handout
serve-its-folder = A folder that lies beside the notebook, such as data
serve-handout = The notebook that the class already has, if any
serve-draft = Draft the assignment
serve-shipped = Ready to use
serve-shipped-help = Their solutions are public.
serve-demo = a small demo
serve-assignment-exists = The course already has an assignment called { $name }. Choose another name.
serve-no-recipe = hidden.py cannot be uploaded, because a recipe for hidden data runs outside the sandbox. Leave it out: hidden data is then made from your data files. Whoever runs the server can put it in the assignment's reference folder.

## A teacher's commands

serve-job-waiting = Waiting for other work to finish…
serve-job-running = { $kind ->
        [new] Drafting the assignment, and testing the draft…
        [verify] Testing the rubric…
        [release] Building the students' pack…
        [grade] Grading…
       *[other] Making the sheet…
    }
serve-job-done = { $kind ->
        [new] Drafted and tested
        [verify] Tested
        [grade] Graded
       *[other] Done
    }
serve-job-findings = Needs your attention
serve-job-failed = It did not work

## Preparing an assignment

serve-tab-prepare = Prepare
serve-tab-handins = Hand-ins
serve-tab-grades = Grades
serve-tab-appeals = Requests
serve-start-again = Start again
serve-rubric = Rubric
serve-rubric-size = Checks: { $count } · Points: { $points }
serve-rubric-broken = The rubric has errors. Open it to see them.
serve-edit-rubric = Change points, titles and hints
serve-see-starter = See the starter
serve-starter = Starter
serve-starter-help = Students get this. Check that it gives no answer away.
serve-replace-starter = Replace it with your own
serve-as-text = Edit it as text
serve-as-form = Edit it as a form
serve-title = Title
serve-points = Points
serve-hint = Hint, shown when points are lost
serve-rubric-saved = The rubric is saved.
serve-regrading = The class is being graded again. Students see the change when you return the grades.
serve-rubric-changed = The rubric has changed since you opened it, so yours was not saved. Copy what you typed, and reload the page.
serve-tested = What testing found
serve-test-help = Testing grades your solution, the starter and likely mistakes, to see whether the rubric tells them apart.
serve-test = Test the rubric
serve-publishing = Publishing
serve-publish-help = Students see the assignment once you publish it.
serve-is-published = Published. Students can download the pack, check their work and hand it in.
serve-pack-behind = You have changed the assignment since it was published. Publish it again, so that the pack and self-checks follow.
serve-deadline = Deadline, in your time zone
serve-late-percent = Percent lost for each day late
serve-bad-percent = The late penalty is a number from 0 to 100.
serve-publish = Publish
serve-publish-again = Save and publish again
serve-hide = Hide it from students
serve-discard = Discard this assignment
serve-discard-confirm = Take this assignment out of the course?
serve-in-use = This assignment has hand-ins, grades or work under way, so it cannot be discarded.

## Hand-ins and grades

serve-checked-only = version { $number } is checked, but not handed in
serve-accept = Count it as handed in
serve-accepted-by = accepted by { $name }
serve-after-deadline = After the deadline
serve-grading = Grading
serve-count-handed-in = handed in here
serve-count-graded = graded
serve-count-pending = await marking
serve-count-returned = returned
serve-ungraded = Hand-ins that came after the last grading: { $count }.
serve-grade = Grade the hand-ins
serve-grade-again = Grade again
serve-reports-language = Language of the reports
serve-reports-in-en = Reports in English
serve-reports-in-zh = Reports in Chinese
serve-nothing-to-grade = Nothing has been handed in yet.
serve-bring = Add hand-ins from a course platform
serve-includes = Includes
serve-forget-confirm = Grade the class again without this file?
serve-bring-file = The platform's zip, or one notebook
serve-bring-help = It adds to the class. A file with the name of an earlier one replaces that.
serve-bring-grade = Upload and grade
serve-returning = Returning
serve-return-help = Students see their grade and report as they are now, and can upload no more. Later changes show when you return again.
serve-return-unpublished = Publish the assignment first, or students cannot see their grades here.
serve-return = Return the grades
serve-return-again = Return the grades again
serve-return-anyway = Return them although some are unfinished
serve-not-ready = Nothing was returned. Students who await marking: { $pending }. Hand-ins not yet graded: { $ungraded }.
serve-still-grading = The class is being graded. Try again when that has finished.
serve-returned = Grades returned: { $count }.
serve-not-returned = Not returned, as their extension is still running: { $count }.
serve-changed-since = Grades that have changed since they were returned: { $count }.
serve-take-back = Take the grades back
serve-take-back-confirm = Students will no longer see their grades, and can hand in again. Go on?
serve-downloads = Downloads
serve-sheet = Grade sheet
serve-feedback = Students' reports
serve-fill = Fill in a platform's or the school's sheet
serve-fill-sheet = The sheet, as CSV or XLSX
serve-fill-column = Its column for these grades, if need be
serve-fill-include-pending = Include grades that await marking, as earned so far
serve-fill-zero-missing = Give 0 to students who handed in nothing
serve-fill-replace = Replace grades that the sheet already has
serve-fill-in = Fill it in
serve-no-appeals = Nobody has asked for another look.
serve-look-again = Open the answer, and change its mark if need be
serve-reply = Reply
serve-reply-help = With it, the student gets their grade and report as they now stand.
serve-reply-send = Send the reply
serve-replied = The reply is sent.
serve-appeal-answered = Somebody has just replied to this request. Reload the page.

## People

serve-people-help = Everybody signs in with a personal link. Make one for yourself too, and keep it safe.
serve-local-links = Links made now work only on the computer that runs the site. For others to come in, start it with `--url`, as docs/serve.md shows.
serve-staff = Teachers and assistants
serve-students = Students
serve-role = Role
serve-role-teacher = Teacher
serve-role-assistant = Assistant
serve-name-taken = Somebody is already called { $name }. Marks are signed with the name, so choose another.
serve-last-seen = Last signed in
serve-never-seen = Has not signed in
serve-new-link = New link
serve-revoke = Revoke
serve-remove = Remove
serve-revoke-confirm = Every link of { $name } will stop working. Go on?
serve-revoked = Every link of { $name } has stopped working, and they are signed out.
serve-roster = Roster
serve-roster-help = A CSV or Excel file with ids and names. It replaces the last one; work and links are kept.
serve-roster-read = Students on the roster: { $count }. New: { $new }. No longer listed: { $gone }.
serve-roster-refused = The roster is unchanged. { $cause }
serve-roster-deadlines = The roster is unchanged. It serves every assignment, so it cannot hold deadlines: delete that column. Give an extension on the student's page, under Grades → Mark.
serve-print-links = Print everybody's links
serve-export-links = Export the links (CSV)
serve-column-id = Student ID
serve-column-name = Name
serve-column-link = Link
serve-links = Personal links
serve-links-help = The site cannot show these again, but can make more at any time. Earlier links keep working until you revoke them.
serve-print = Print
serve-slip-help = Whoever has this link can act as you. Keep it to yourself.
