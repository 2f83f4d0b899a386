cell-raised = Cell { $cell } stopped{ $line ->
        [0] { "" }
       *[other] { " " }at line { $line }
    } with `{ $error }`.
cell-unwritten = The code in cell { $cell } is not written yet.
cell-library = Cell { $cell } needs something that the libraries here do not have: `{ $error }`. Check the spelling first.
cell-versions = The notebook was run with Python { $python }, { $libraries }. It was saved with Python { $theirs }; other versions of a library may behave differently.
cell-cpu-limit = Cell { $cell } was stopped at its time limit ({ $cell_cpu_s } s of computing). Look for a loop that never ends.
cell-idle-limit = Cell { $cell } was stopped after waiting for { $cell_idle_s } s. Look for `sleep`, a window, or worker processes that never answer.
cell-memory-limit = Cell { $cell } was stopped at the memory limit ({ $memory_mb } MB).
cell-disk-limit = Cell { $cell } was stopped at the limit on files written ({ $disk_mb } MB).
cell-process-limit = Cell { $cell } was stopped at the limit on processes ({ $processes }) or on open files.
cell-crashed = Cell { $cell } crashed Python. The other cells were run without it.
cell-not-run = From cell { $cell } on, nothing was run: the notebook had used its { $total_cpu_s } s.
cell-assert = The `assert` in cell { $cell }, line { $line } was false. That costs nothing in itself, and the cell went on.
cell-event-redirect = Cell { $cell }: the assignment's own data file was read in place of `{ $detail }`.
cell-event-install = Cell { $cell }: `{ $detail }` was skipped, since nothing is installed during grading.
cell-event-colab = Cell { $cell } uses Google Colab, which was simulated.
cell-event-input = Cell { $cell } waits for typing, which nobody can do during grading. Put the value in the code.
cell-event-exit = Cell { $cell } called `exit`. Only that cell ended.
cell-event-shadow = Your file `{ $detail }` has the name of a Python module. Rename it.
cell-event-output-cut = Cell { $cell } printed too much, and its output was cut. That costs nothing.
cell-starter = This is the starter notebook with nothing added. Was your work saved, and is this the right file?
cell-other-assignment = This notebook has almost none of the names that “{ $title }” asks for. It may belong to another assignment.
cell-not-attempted = The notebook has neither the experiment nor any written answer.
cell-stale = The output saved in cell { $cell } is not what its code prints from top to bottom.
cell-grader-error = The grader failed on this notebook. That is not the student's fault, and no score was given.
cell-grader-error-detail = Grade again; if it persists, report this: { $error }
cell-ran-elsewhere = { $cause } It ran without error when you saved it, so your teacher will decide.
cell-path = Cell { $cell } needs a file or a connection that is not here: `{ $error }`.
cell-editor = Cell { $cell } uses `{ $name }`, which only your editor defines.
cell-passed-over = { $cause } That statement was skipped, which costs nothing.
cell-clock = Cell { $cell } takes a random seed from the clock, so its results change from run to run. It was graded with one fixed seed.
cell-newer-python = Cell { $cell } may need a newer Python than the one here: `{ $error }`.
cell-older-pandas = The code relies on how pandas 2 behaves, so it was graded that way. On pandas 3, write `df["a"] = df["a"].fillna(0)`, `df.loc[rows, "a"] = 0`, `s.iloc[0]` and `df.select_dtypes("string")`.
cell-raised-and-why = { $raised } { $why }
cell-undefined = No cell defines or imports `{ $name }`.
cell-spelt-alike = Cell { $cell }, line { $line } has `{ $name }`. If you mean the same thing, spell both as the lesson does.
cell-overwritten-function = Cell { $cell }, line { $line } gives the name `{ $name }` to a value, so it is no longer a function. Use another name there.
cell-called-from = The function was called from cell { $cell }, line { $line }, so check what is passed to it too.
cell-also-undefined = Cell { $cell }, line { $line } uses `{ $name }`, which no cell defines. { $why }
