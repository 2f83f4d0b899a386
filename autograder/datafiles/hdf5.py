"""HDF5, through h5py. Numbers are overwritten where they lie, so all else stays."""

# mypy: disable-error-code="import-untyped, import-not-found"

import io

import h5py

from autograder.datafiles.columns import Editor


def rewrite(data: bytes, editor: Editor) -> bytes:
    def edit(path: str, node: object) -> None:
        if isinstance(node, h5py.Dataset) and node.shape:
            array, before = node[...], editor.changes
            editor.array(path.rpartition("/")[2], array)
            if editor.changes > before:
                node[...] = array

    stream = io.BytesIO(data)
    with h5py.File(stream, "r+") as file:
        file.visititems(edit)
    return stream.getvalue()
