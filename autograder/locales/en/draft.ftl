draft-bad-name = "{ $name }" cannot name a folder. Use letters, digits, - and _.
draft-exists = { $path } exists already. Choose another name with --name, or remove it.
draft-bad-marker = Cell { $cell }: "{ $marker }" has no partner. Each BEGIN needs its END in the same cell, and they do not nest.
draft-fails = cell { $cell } fails ({ $error }). The notebook must run from top to bottom, offline, with its data files and modules beside it.
draft-nothing = nothing in it can be checked. Store each answer in a variable, or return it from a function.
draft-unparsed = Cell { $cell } is not plain Python, so nothing in it is checked, and only marked solutions are taken out of it.
draft-unparsed-marker = Cell { $cell } is not plain Python, so its `# SOLUTION` lines cannot be taken out. Move them to a cell of their own, or put them between BEGIN SOLUTION and END SOLUTION.
draft-same-name = These files would both become { $name }: { $files }. Rename one, or move them into the notebook's folder.
draft-constant = Hidden data does not move these answers, so a pasted value would pass: { $checks }.
draft-next =
    Read starter.ipynb before you hand it out: it keeps your text and comments. To grade:
      autograder grade { $folder } SUBMISSIONS
draft-label = Answer { $number }
draft-slot = **{ $label }:** YOUR ANSWER HERE
draft-about = A draft. Change the points, add a `hint`, delete what you do not grade, then run `autograder verify`. Expected values come from the solution.
draft-about-setup = Fresh inputs, like those that your notebook passes.
draft-about-section = The name is used again, so only a value assigned under this heading counts.
draft-about-constant = Hidden data does not move this answer, so a pasted value would pass.
draft-about-labels = You mark the text under this label, with `autograder review`.
draft-about-knob = Students may change a knob at no cost. Delete those that they must leave alone.
draft-about-variables = Data that the notebook makes itself. A second run varies it, to catch pasted values.
draft-about-enabled = No check uses hidden data, or the solution fails on it.
draft-bad-block = Cell { $cell }: "{ $marker }" has no partner. Each of Otter's blocks needs its BEGIN and its END.
draft-bad-question = Cell { $cell }: the settings of the question or test are not valid YAML, or its points are no number.
draft-cell-fails = Cell { $cell } fails here ({ $error }), so the solution goes on without the rest of it.
draft-cell-cut = Not checked: cell { $cell }. It fails here ({ $error }), so the solution and the starter leave out the rest of it.
draft-test-fails = The solution fails the test in cell { $cell }, at `{ $line }` ({ $error }). Any points that you gave it are marked by hand.
draft-no-points = Not checked: cell { $cell }. No test reaches it, and your markup gives it no points.
draft-no-knob = Cell { $cell } has the labels of an experiment, but no setting that students are given moves a number. No experiment was drafted.
draft-unchecked = Not checked: `{ $name }` (cell { $cell }). { $why }
draft-why-unstable = It changes from run to run: its random steps have no seed that students can see.
draft-why-chance = It depends on the order of a set, which is chance. Sort that first.
draft-why-wording = It only prints. To have that checked, give its exact words in the text, and call it on a line of its own.
draft-why-no-result = The notebook gets no plain value out of it. Add a line that prints one.
draft-why-reused = It is replaced later, and no heading of its own sets the two apart.
draft-why-unused = The notebook never tries it. Add a line that calls it.
draft-why-draws = It draws random numbers, and a right version may draw them in another order.
draft-why-returns-nothing = It returns nothing, and changes none of its arguments.
draft-why-returns-object = It returns an object with no plain value, and the notebook gets none out of it.
draft-why-no-inputs = No inputs like yours could be written down on which it gives a finite value.
draft-why-iterator = It is an iterator, which looking at would use up. Store `list(…)` of it.
draft-why-large = It is too large to compare.
draft-why-file = The file cannot be read back as text, CSV, JSON, Excel or `.npy`.
draft-why-object = A `{ $type }` has no plain value, and the notebook gets none out of it.
draft-written =
    Drafted { $folder }; the solution is in { $private }.
      Points: { $points }
      Checks: { $checks }
      Knobs: { $knobs }
      Files for students: { $files }
draft-step-reading = Running the notebook…
draft-step-answers = Trying its answers…
draft-step-tests = Trying its tests…
draft-test = { $name }: test
draft-hidden-test = { $name }: hidden test
draft-module = Write `{ $file }` in the folder of this notebook, and hand it in too. Start from this:
draft-blank = 【fill in】
draft-part-change = Experiment: exactly one change
draft-part-prediction = Experiment: prediction
draft-part-values = Experiment: old and new value
draft-part-results = Experiment: results
draft-part-order = Experiment: the prediction came first
draft-about-before = A line of the cell that comes next.
draft-about-after = You mark the cells between these two lines, with `autograder review`.
draft-about-hidden = Grading runs this check's file in the reference folder, tests/ID.py.
draft-about-in-notebook = This test has to share a process with the notebook, which could look for it.
draft-about-any-numbering = The groups may be numbered in any way.
draft-about-any-sign = Each component may be negated.
draft-about-any-order = The items may come in any order.
draft-about-in-order = The order counts.
draft-no-value = Not checked: cell { $cell }. It stores no value that could be compared.
draft-handed-out = The text seems to ask for something, but these cells only load, set or show values, so the starter has them whole: { $cells }. Put work between `### BEGIN SOLUTION` and `### END SOLUTION` to decide that yourself.
