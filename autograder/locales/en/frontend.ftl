frontend-saved = Checked { $file } as saved at { $time }. Save first to include later edits.
frontend-live = Checked the notebook as it is open in Colab now.
frontend-cell =
    Self-check: save the notebook, then run this cell. You may leave it in when you hand in.
    On Colab, first upload the whole folder that you were given, and go into it with %cd.
frontend-which-notebook = Cannot tell which notebook this is, so nothing was checked. Save it in the folder that you were given, and run this cell again. Or run this in a new cell, with your file's name: !"{ $python }" selfcheck/autograder.pyz my.ipynb
frontend-colab-silent = Colab did not hand over the open notebook, so nothing was checked. Run this cell again. If that fails too, download the notebook, upload it to the folder that you were given, and run this in a new cell, with its name: !python selfcheck/autograder.pyz my.ipynb
frontend-old-python = Self-check needs Python 3.11 or newer, and this is { $version }.
frontend-installing = Setting self-check up in { $folder }. This needs the Internet and takes about a minute. Your own packages are not changed.
frontend-newer-libraries = These libraries of yours are too old for self-check, which will run your notebook with newer copies of its own: { $names }.
frontend-not-installed =
    Self-check could not be set up, and nothing was changed. Make sure that `pip install` works on this computer, then try again.
    { $cause }
