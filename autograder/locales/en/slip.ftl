slip-sign = The size is right but the sign is not. Check the order of a subtraction.
slip-sign-title = Wrong sign
slip-factor = The result is { $factor } times the right one. { $whole ->
        [yes] Look for a missing or extra constant, or a sum in place of a mean.
       *[no] Check what you multiply or divide by.
    }
slip-factor-hint = The result is off by a constant factor. Look for a missing or extra constant, or a sum in place of a mean.
slip-factor-title = Off by a constant factor
slip-percent = The result is a percentage. Give a fraction between 0 and 1.
slip-percent-title = Percent for fraction
slip-rounded = It was rounded too early (decimal places: { $places }). Keep the full value, and round only when printing.
slip-rounded-title = Rounded too early
slip-order = The numbers are right, but in another order.
slip-order-title = Wrong order
slip-labels = The right numbers stand under the wrong labels. Check which name you give to which.
slip-labels-title = Labels swapped
slip-transposed = Rows and columns are swapped.
slip-transposed-title = Transposed
slip-broadcast = A column of shape ({ $n }, 1) met a vector of shape ({ $n },), and NumPy broadcast them to ({ $n }, { $n }). Flatten one with `.ravel()`.
slip-broadcast-title = Column broadcast against a vector
slip-unstable = It changes from run to run. Give every random step the seed that the lesson names.
slip-unstable-title = Changes from run to run
slip-near-name = There is no answer in `{ $name }`, but the notebook has `{ $found }`. Use the exact name.
slip-near-name-title = Nearly the right name
slip-stub = Cell { $cell } holds your work but still has `raise NotImplementedError`. Delete that line.
slip-stub-undoes = { $count ->
    [one] Cell { $cell }, line { $line } is the starter's placeholder, and it replaces the { $names } that you wrote above it. Delete the placeholder.
   *[other] Cell { $cell } still has { $count } of the starter's placeholders, from line { $line } on. They replace the { $names } that you wrote above them. Delete the placeholders.
}
slip-stub-title = Stub left in
slip-in-markdown = Cell { $cell } defines `{ $name }`, but it is a text cell and does not run. Change its type to Code.
slip-in-markdown-title = Code in a Markdown cell
slip-full-width = Cell { $cell }, line { $line } has the full-width character `{ $found }`. Switch to English input and type `{ $plain }`.
slip-full-width-title = Full-width punctuation
slip-out-of-order = Cell { $cell } uses `{ $name }`, which only cell { $later } defines. Reorder them so that “Restart and run all” works.
slip-out-of-order-title = Cells out of order
slip-flat = Every prediction is nearly the same number, so the model does not use its inputs.
slip-flat-title = A flat line
slip-scaled = The predictions are far smaller than the data. Undo the scaling first.
slip-scaled-title = Predictions left scaled
slip-old-knob = It is right for the original { $knobs }, but not for the value that you chose. Keep that within the lesson's limits, and compute from the variable, not from a typed number.
slip-old-knob-title = Does not follow the changed setting
slip-past-limit-title = A setting outside its limits
slip-no-return = `{ $name }` has no `return`, so calling it gives `None`. End it with `return` and the result, indented like the rest of the function.
slip-no-return-title = A function with no `return`
