"""MATLAB's .mat files, through SciPy."""

import io

import numpy as np
from scipy.io import loadmat, savemat

from autograder.datafiles.columns import Editor

_DESCRIPTION_BYTES = 116
"""The text at the start of a file, into which SciPy writes the time."""


def rewrite(data: bytes, editor: Editor) -> bytes:
    if data.startswith(b"MATLAB 7.3"):
        from autograder.datafiles import hdf5

        return hdf5.rewrite(data, editor)
    variables = {k: v for k, v in loadmat(io.BytesIO(data)).items() if not k.startswith("__")}
    for name, value in variables.items():
        _edit(name, value, editor)
    written = io.BytesIO()
    savemat(written, variables, long_field_names=True)
    return (
        b"MATLAB 5.0 MAT-file".ljust(_DESCRIPTION_BYTES) + written.getvalue()[_DESCRIPTION_BYTES:]
    )


def _edit(name: str, value: object, editor: Editor) -> None:
    if not isinstance(value, np.ndarray):
        return
    if value.dtype.names:  # A struct.
        for field in value.dtype.names:
            _edit(field, value[field], editor)
    elif value.dtype == object:  # A cell array.
        for item in value.flat:
            _edit(name, item, editor)
    else:
        editor.array(name, value)
