"""NumPy's .npy and .npz files. One that holds pickled objects is not opened."""

import io
import zipfile

import numpy as np

from autograder.datafiles.columns import Editor


def rewrite(data: bytes, editor: Editor) -> bytes:
    if not data.startswith(b"PK"):
        return _array("", data, editor)
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(written, "w") as target:
        # The other arrays of a sparse matrix say where its numbers lie.
        is_sparse = {"format.npy", "shape.npy", "data.npy"} <= set(source.namelist())
        for info in source.infolist():
            name, content = info.filename.removesuffix(".npy"), source.read(info)
            if name == "data" or not is_sparse:
                content = _array(name, content, editor)
            target.writestr(info, content, compresslevel=1)
    return written.getvalue()


def _array(name: str, data: bytes, editor: Editor) -> bytes:
    try:
        array = np.load(io.BytesIO(data))
    except ValueError:  # It holds pickled objects.
        return data
    editor.array(name, array)
    written = io.BytesIO()
    np.save(written, array)
    return written.getvalue()
