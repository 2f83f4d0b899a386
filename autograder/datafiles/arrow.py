"""Parquet and Feather, through pyarrow."""

# mypy: disable-error-code="import-untyped, import-not-found"

import numpy as np
import pyarrow as pa
from pyarrow import compute, feather, parquet

from autograder.datafiles.columns import Editor


def rewrite(data: bytes, editor: Editor) -> bytes:
    is_parquet = data.startswith(b"PAR1")
    source = pa.BufferReader(data)
    table = (
        parquet.ParquetFile(source).read() if is_parquet else pa.ipc.open_file(source).read_all()
    )
    row_labels = (table.schema.pandas_metadata or {}).get("index_columns", ())
    for index, field in enumerate(table.schema):
        kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
        if field.name in row_labels or not any(is_kind(field.type) for is_kind in kinds):
            editor.names[field.name] = None
            continue
        column = table.column(index)
        old = column.cast(pa.float64(), safe=False).to_numpy()
        if pa.types.is_decimal(field.type):
            old = old.round(field.type.scale)
        if (new := editor.numbers(index, field.name, old)) is not None:
            changed = pa.array(new, mask=np.isnan(new)).cast(field.type, safe=False)
            table = table.set_column(index, field, compute.coalesce(changed, column))
    written = pa.BufferOutputStream()
    (parquet.write_table if is_parquet else feather.write_feather)(table, written)
    return bytes(written.getvalue())
