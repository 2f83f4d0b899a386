search-in-variable = `{ $name }`, in cell { $cell }
search-in-output = the output of cell { $cell }
search-found = Your answer was found in { $place }.
search-unproved = The answer seems to be in { $place }, but that is not certain. Your teacher will decide.
search-no-function = The value that is made with this function is right, so your teacher will decide.
search-cannot-tell = The notebook defines no `{ $name }`, and may have it under another name. Use that name, or your teacher will decide.
search-not-run = No answer was found, but cell { $cell } could not run here, and the answer may depend on it. Your teacher will decide.
