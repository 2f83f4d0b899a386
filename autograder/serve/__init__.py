"""The course site: the commands and the marking page, for people who have only a browser.

    browsers ──► web process ──one line a check──► checker ──► sandboxed kernels
                      └──────one at a time───────► `autograder new`, `grade` and the like

The web process runs no notebook and does no heavy work, so pages stay quick under load. All that
the other two are asked to do is on disk first, so it is asked again after a crash.
"""
