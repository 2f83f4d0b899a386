## The download

intake-no-source = { $file } does not exist. Give a folder, a zip file or a notebook.
intake-nothing = { $file } holds no notebooks. Give the folder or zip file that you downloaded from the course platform.
intake-disk-full = The disk for temporary files is full. Free some space, or set TMPDIR to a folder on another disk.
intake-bad-layouts = { $file } is not a table of layouts: { $cause }. Each entry starts with [[layout]] and has a `pattern` in single quotes.
intake-layout-groups = { $file }, layout { $number }: the pattern needs a group named id, name or platform_id, such as (?P<id>\d+), and may name only these: { $groups }.
intake-bad-metadata = { $file } does not list the submitters of each folder. Export the submissions from Gradescope again.
intake-bad-deadline = The deadline "{ $text }" does not name one day and time beyond doubt. Write it with the year first, such as "2026-03-08 23:59" or "2026-03-08 23:59 +08:00".
intake-no-deadline = Without --deadline, the late penalty applies only to hand-ins that the platform marked late, and counts one day.
intake-undated = Hand-ins whose time the download does not give: { $count }. The deadline is not applied to them; a late mark from the platform counts as one day.

## Why a hand-in cannot be read

intake-encrypted = { $file } is protected by a password. It must be handed in without one.
intake-damaged = { $file } cannot be read ({ $cause }). Download it again, or have it handed in again. If it is an archive that you can open, unpack it into a folder of the same name.
intake-method = { $file } is compressed by an unusual method. Zip it again with the default one (Deflate).
intake-link = { $file } is a link or a special file, and those are never followed. Put the file itself there.
intake-too-large = { $file } unpacks to more than { $gb } GB. Take out what the notebook does not need.
intake-too-many = { $file } takes the hand-in past { $limit } files and folders. Take out what the notebook does not need.
intake-deep = { $file } lies more than { $limit } folders deep. Move the work nearer the top.
intake-big-notebook = { $file } is larger than { $mb } MB. Clear its outputs and save it again.
intake-many-notebooks = { $file } holds more than { $limit } notebooks. Keep only the one to grade; if this is a whole class, give that folder itself.
intake-no-notebook = No notebook was handed in, only { $files }. The .ipynb file itself is needed.

## Notes for the teacher

intake-empty = { $file } is empty.
intake-passed-over = Passed over: { $reason }
intake-helpers-left-out = A notebook gets at most { $limit } of the student's files and { $mb } MB. Left out: { $count }, among them { $file }.
intake-history-unreadable = The git history in { $file } could not be unpacked.
intake-earlier-attempt = An earlier attempt is graded, because the latest has no notebook that can be read: { $reason }
intake-time-unread = The time "{ $text }" could not be read, so it decides neither lateness nor which attempt is the latest. A layout with a `time_format` (--layouts) can read it.
intake-team = Handed in as a group: { $names }.
intake-like-class = { $file } holds { $count } notebooks and is taken as one student's. If they come from several students, give --roster, or grade that folder by itself.
intake-perhaps-theirs = Not graded, but perhaps this student's: { $files }.

## Work that has no owner

intake-script = { $file }: a script that lies beside the hand-ins is not graded, and no notebook can import it. If it is a student's, put it in a folder with their notebook.
intake-nobody = { $files }: matches nobody on the roster, and is not graded. Put the student's id in the name, or add the student to the roster.
intake-ambiguous = { $files }: could belong to any of { $people }, and is not graded. Rename it to the right student's id.
intake-unsure = { $files }: resembles { $people }, but the id or the name differs, so it is not graded. Rename it to the right student's id, or add the student to the roster.
intake-two-accounts = { $files }: different accounts on the platform all match { $people }, so none is graded. Rename each to its student's id, or use the platform's own grade sheet as the roster.

## Rosters and grade sheets

intake-sheet-unreadable = { $file } cannot be opened: { $cause }
intake-sheet-too-large = { $file } unpacks to more than { $mb } MB. Copy the class list into a new workbook.
intake-sheet-no-header = { $file } has no row that names its columns. Above the students, add a row with "Student ID" (or 学号) and "Name" (or 姓名).
intake-sheet-formula = { $file }, row { $row }: the id is { $text }, which is a formula's error. Mend the formula, or type the id in.
intake-sheet-rounded = { $file }, row { $row }: a spreadsheet has rounded the id to { $text }, and its last digits are lost. Download the list again, and keep the id column as text.
intake-roster-twice = { $file }, rows { $rows }: two students are both "{ $id }". Give each an id of their own.
intake-roster-empty = { $file } lists no students below its header.

## The dry run

intake-column-student = Student
intake-column-name = Name
intake-column-file = File
intake-column-remarks = Remarks
intake-not-submitted = Nothing handed in.
intake-submitted-at = Handed in { $time }
intake-late = Late; days counted: { $days }.
intake-several-notebooks = Several notebooks. If it is not certain which counts, and their grades differ, you choose in `autograder review`.

## Attempts and deadlines

intake-many-attempts = { $count } notebooks may be this student's answer, and only { $limit } were graded: the latest, the fullest and the last that was on time. To have another graded, take some away.
intake-extension-undated = The platform marked this late, but gives no time to compare with the extension, so it counts as on time.
intake-in-row = { $file }, row { $row }: { $cause }
intake-twins = Perhaps the same student as { $others }. Without a roster each file is a student of its own; with --roster you choose which counts.

## Other archives and sheets

intake-unsupported = { $file } is a kind of archive that is not opened. Unpack it into a folder of the same name, or have it handed in as a zip file.
intake-nested = { $file } lies more than { $limit } archives deep. Unpack it first.
intake-no-library = { $file } cannot be opened without the system library libarchive (on Debian and Ubuntu: libarchive13). Install it, or unpack the file into a folder of the same name.
intake-slow = { $file } took more than { $seconds } s to unpack. Unpack it into a folder of the same name.
intake-denied = { $file } cannot be read: permission denied. Give your account the right to read it, and grade again.
intake-sheet-format = { $file } is neither a CSV file nor an XLSX or XLS workbook without a password. Open it in your spreadsheet program and save it as .xlsx.
intake-sheet-quote = { $file }, line { $line }: a quote (") is opened and not closed, so the rows below it would be lost. Close it or remove it.
