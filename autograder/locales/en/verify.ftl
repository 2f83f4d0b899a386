verify-solution = check "{ $check }": { $name } must pass it, but gets { $status }. { $why }
verify-unstable = check "{ $check }": the solution's answer changes from run to run. Seed its random steps, and name the seed in the starter.
verify-starter = check "{ $check }": the untouched starter earns points. Take the answer out of the starter, or set `provided = true`.
verify-still = check "{ $check }": hidden data does not move the answer by ten tolerances, so a pasted number would pass. Name the data in `[hidden] variables`, tighten the tolerance, or set `constant = true`.
verify-tight = check "{ $check }": the tolerance is so tight that a right answer in float32 fails. Use an `rtol` of at least 1e-5.
verify-loose = check "{ $check }": the tolerance is so loose that the mistake "{ $mistake }" passes. Lower `rtol` or `atol`.
verify-uncaught = mistake "{ $mistake }" loses no points. Add a check on a value that it changes.
verify-unnamed = mistake "{ $mistake }" loses points but is not named: it raises, or gives the same values as another mistake. Check "{ $check }" says: { $why }
verify-example = { $file }, { $what }: expected { $want }, got { $got }. { $why }
verify-no-example = expected.toml lists { $files }, which { $folder } does not hold.
verify-label = the starter has no place labelled "{ $label }", so students' answers would not be found. Use the starter's own words in `labels`.
verify-keep = [hidden] keep: no data file has a column `{ $name }`. { $suggestion }
verify-summary = { $count ->
        [0] ok
        [one] 1 problem
       *[other] { $count } problems
    }
verify-step = Testing the rubric…
verify-unwinnable = check "{ $check }": the starter, with the solution's work filled in, does not pass. Make the code that it gives agree with the solution's. { $why }
verify-secret = { $file } holds a line of { $source }: `{ $line }`. Take it out, or end that line with `{ $mark }` if students may see it.
verify-marked = { $file } holds a marked solution or hidden test, at `{ $line }`.
verify-emptied = the function in cell { $cell } keeps every point when it only returns 0. Add a check or a test that needs its result.
verify-unfair = { $checks }: points are lost when { $kind ->
        [numbering] the clusters come out with other numbers. Set `any_numbering` or `any_order`.
        [sign] a component has the other sign. Set `any_sign`.
        [set] a set comes out in another order. Set `any_order`.
       *[float32] the data is held in float32. Raise `rtol`.
    }
verify-exposed = These hidden tests share a process with the notebook, which could look for them: { $checks }.
verify-free-tests = The untouched starter passes these tests: { $checks }.
verify-slips = Slips that change a result: { $caught } of { $total } lose points, { $review } go to review, { $survive } keep every point.
verify-no-slips = No slip that was tried changes a result.
verify-survivor = Cell { $cell } keeps every point:
verify-fair = No harmless change loses points.
verify-winnable = The starter can be completed for full marks.
verify-no-secrets = The pack holds no line of the solution or of a hidden test.
