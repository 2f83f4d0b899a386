## grades.xlsx

export-tab = Grades
export-column-student = Student
export-column-name = Name
export-column-status = Status
export-column-grade = Final grade
export-column-score = Points earned
export-column-pending = Points awaiting review
export-column-late-penalty-percent = Late penalty (%)
export-column-max-score = Out of
export-column-late = Late
export-column-flags = Flags
export-column-file = File
export-column-bonus-points = Bonus
export-status-excused = Excused
export-status-graded = Graded
export-status-pending = Awaits review
export-status-unreadable = Unreadable
export-status-not-submitted = Not submitted
export-status-grader-error = Grader error

## What the command did

export-gradebook = The grades are in { $xlsx } and { $csv }. Add --sheet FILE to fill in your platform's sheet, or --feedback-zip to pack the reports.
export-wrote = Wrote { $file }
export-feedback-pending = Reports that show only a score so far, since points await your review: { $count }.
export-feedback = Wrote { $file } (reports: { $count })
export-filled = Column "{ $column }", out of { $maximum }: { $count } of { $rows } students filled in.
export-filled-new = New column "{ $column }", out of { $maximum }: { $count } of { $rows } students filled in. To fill a column that the sheet has, give its title with --column.
export-change = { $student } ({ $old } in the sheet, { $new } here)
export-left-wrong-file = Graded, but perhaps on the wrong file: the untouched starter or another assignment ({ $count }): { $students }.
export-left-pending = Not filled, awaiting review ({ $count }): { $students }. Mark them with `autograder review`, or add --include-pending to export what they have earned so far.
export-left-not-submitted = Not filled, nothing handed in ({ $count }): { $students }. Add --zero-missing to give them 0.
export-left-not-graded = Not filled, could not be graded ({ $count }): { $students }. Their reports say why.
export-left-excused = Not filled, excused ({ $count }): { $students }. Excuse them on the platform too.
export-left-absent = Not filled, no result matches the row ({ $count }): { $students }.
export-left-differs = Not changed, the sheet has another grade ({ $count }): { $students }. Add --replace to change them.
export-left-text = Not changed, the cell holds text ({ $count }): { $students }. Empty the cell to have it filled.
export-left-no-row = Not exported, no row in the sheet ({ $count }): { $students }.
export-left-ambiguous = Not exported, the row is in doubt ({ $count }): { $students }. Grade again with this sheet as --roster, and keep one row for each student.
export-formulas = The workbook has formulas. Open and save the copy once before you upload it, so that they are calculated.

## Why it stopped

export-needs-sheet = These options say how to fill in a sheet. Add --sheet FILE.
export-own-sheet = { $file } is your own sheet, which is never overwritten. Give another name with --out.
export-same-kind = { $file }: the copy has the format of your sheet, so its name must end in { $suffix }.
export-unwritable = { $file } cannot be written ({ $cause }). If it is open in Excel, close it and try again.
export-which-column = { $file }: say with --column which of these takes the grades: { $columns }.
export-person-column = { $file }: the column "{ $column }" says who the students are. Give another with --column.
export-maximum = { $file }: "{ $column }" is out of { $theirs }, but the assignment is out of { $ours }. Add --out-of { $theirs } to scale the grades, or --out-of { $ours } to export them as they are.
export-no-students = { $file }: no row can be matched to one graded student, such as { $students }. Check that it is this class's sheet and lists each student once, or grade again with it as --roster.
export-unmatched = --zero-missing could give 0 to a student who did the work, because some hand-ins matched nobody ({ $count }; see index.html). Rename or remove them, and grade again.
export-not-plain = { $file }: cell { $cell } holds a formula or is merged with another. Give a column of plain cells with --column.
export-no-report = { $file } is missing. Grade the class again.
export-title-encoding = { $file }: its encoding cannot hold the title "{ $column }". Give another with --column.
export-old-format = { $file } is in an old Excel format, which can be read but not filled in. Save it as .xlsx first.

## The term

export-tab-term = Term
export-tab-comments = Comments
export-tab-weights = Weights
export-column-total = Total (%)
export-column-dropped = Dropped
export-column-unknown = No total until these are known
export-column-assignment = Assignment
export-column-title = Title
export-column-weight = Weight
export-column-about = About
export-column-points = Points
export-column-comment = Comment
export-column-author = By
export-status-no-row = No result
export-term-wrote = Wrote { $file } (students: { $rows }, assignments: { $count })
export-term-unknown = Students without a total: { $count }. The last column says which grades are missing. Finish marking with `autograder review`; add --zero-missing to give 0 where nothing was handed in, and --roster if one student has several rows.
export-term-kind = { $file }: the term's gradebook is a workbook, so its name must end in .xlsx.
export-term-twice = More than one folder holds the results of { $names }. Give each assignment once; sections can be graded into one folder.
export-term-weights = --weight names { $given }. It must name each of these, and not give them all 0: { $names }.
export-term-drop = --drop-lowest must be less than the number of assignments, which is { $count }.
export-term-in = { $name }: { $problem }
