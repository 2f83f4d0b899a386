verify-summary = { $folder }: { $count ->
        [0] ok
        [one] 1 problem
       *[other] { $count } problems
    }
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
