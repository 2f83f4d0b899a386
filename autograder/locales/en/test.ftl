test-empty = it needs `code`, or `hidden = true` and its file.
test-not-python = the test is not Python ({ $error }).
test-no-place = "{ $text }" must stand in exactly one cell of the starter, and stands in { $count }.
test-deferred = A hidden test decides this at grading.
test-solution-fails = The teacher's own solution does not pass this test here, so the teacher decides.
test-astray = Your code gives other results each time that the test is run, so the teacher decides.
test-unwritten = This part is not written yet.
test-partial = The test gives part of the points.
test-hidden-fails = A hidden test fails. Think of the cases that the task describes and your own trials leave out.
test-hidden-raises = A hidden test ends in `{ $error }`. Think of the cases that the task describes and your own trials leave out.
test-too-slow = The test did not finish in time.
test-fails = This line of the test fails: `{ $line }`.
test-raises = It ends in `{ $error }`.
test-shows = It shows `{ $got }`, and should show `{ $want }`.
test-says = The test says: { $text }
test-got = Your value is `{ $got }`.
test-manual-awaits = The teacher marks this part.
test-manual-no-place = The starter's cells around this part were not found, so the teacher looks for it.
