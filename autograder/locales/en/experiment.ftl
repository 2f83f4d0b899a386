experiment-not-attempted = The experiment has not been done.
experiment-teacher-decides = Your teacher will decide.

experiment-changed = You changed { $knob } from { $old } to { $new }, and nothing else.
experiment-unchanged = Every setting still has its original value. Change one of these, and leave the new value in the notebook: { $knobs }.
experiment-several = More than one setting changed ({ $knobs }), so the result cannot be put down to either. Change just one.
experiment-not-allowed = { $new } is outside what the assignment allows for { $knob }. Choose another value.
experiment-restored = The notebook has the original { $old } for { $knob }, but running it with { $new } bears your record out. Your teacher will decide. To settle it, hand in with { $new } in place.
experiment-set-back = You changed { $knob } to { $new }, and a later cell sets it back to { $old }. Your teacher will decide. To settle it, leave { $new } in place.
experiment-unseen = `{ $knob }` never got a value, so the grader cannot see whether you changed it. Fix the errors in your notebook.
experiment-fixed-changed = You also changed { $what }, which the experiment must leave alone. Put it back.
experiment-fixed-later = A later cell changes { $what } and computes the results again. Your teacher will decide whether that is part of your experiment.
experiment-fixed-unclear = The experiment must leave { $what } alone, and yours differs from the lesson's. Your teacher will decide.

experiment-prediction-made = You made a prediction. Right or wrong, it earns the same.
experiment-prediction-unfilled = No prediction was found. Write what you expect to happen, in the record or in a comment beside the setting.
experiment-prediction-unclear = The grader cannot tell whether this says what you expect to happen. Your teacher will decide.

experiment-unfilled = The record of your change is not filled in. After `{ $label }`, give the old value, the new value and the results.
experiment-unlabelled = Your record is not under its label, so your teacher will check it.
experiment-values-real = The recorded values, { $old } and { $new }, are the ones that ran.
experiment-values-wrong = Your record says { $stated }, but in your notebook { $knob } went from { $old } to { $new }.
experiment-values-mixed = Your record says { $stated }, while in your notebook { $knob } went from { $old } to { $new }. Your teacher will decide.
experiment-values-unclear = In your notebook { $knob } went from { $old } to { $new }, and the grader cannot find both values in your record. Your teacher will decide.

experiment-results-real = The numbers in your record agree with what your notebook gives.
experiment-results-told = Your record describes the outcome. This change moves no number that it would have to quote.
experiment-results-other-value = Your numbers are real for { $new }, which is not the value in the notebook. Your teacher will decide.
experiment-results-follow = Your record agrees with what your notebook gives. The slip behind those results is not charged again.
experiment-results-invented = These numbers match no run of your notebook, with the old value or the new: { $numerals }.
experiment-results-mixed = The grader cannot match these numbers to a run of your notebook: { $numerals }.
experiment-results-unchecked = The grader cannot check “{ $numerals }” against the runs. Say which result you mean, and give its number before and after.
experiment-results-contradicted = Your numbers are real, but the grader cannot confirm “{ $numerals }” from the runs. Check which result each number is, which came before the change, and which way it went.
experiment-results-none_moved = Your change moves a result, but the record does not quote its new value. Give the number before and after; a plot or a description is not enough for the grader.
experiment-results-too_many = The record holds too many other numbers for the grader to tell which are your results.
experiment-results-no-outcome = The grader cannot find in your record what happened after the change. Your teacher will decide.
experiment-results-absent = Your notebook does not compute the results, so the record cannot be checked against them. Get the code working first.
experiment-results-inert = This change should move a result, and in your notebook it does not. Check that your code uses the setting. Your teacher will decide.
experiment-results-differ = Your record agrees with your notebook, but one result is not what this change should give: { $what }.

experiment-order-confirmed = An earlier version has your prediction and the original setting, so the prediction came first.
experiment-order-contradicted = An earlier version suggests that the prediction was written or reworded after the change. Your teacher will decide.
experiment-order-not-shown = No earlier version shows whether the prediction came before the change. A final notebook alone cannot show that.
experiment-results-of-right-code = Your record has the numbers that correct code gives, but your notebook no longer gives them. Fix the code first.
