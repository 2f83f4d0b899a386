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
        column = table.column(index)
        kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
        if field.name in row_labels or not any(is_kind(field.type) for is_kind in kinds):
            editor.names[field.name] = None
            if editor.regroups and field.name not in row_labels and _is_text(field.type):
                cells = column.to_pylist()
                for at, text in editor.texts(field.name, cells).items():
                    cells[at] = text
                table = table.set_column(index, field, _like(column, cells))
            continue
        old = column.cast(pa.float64(), safe=False).to_numpy()
        if pa.types.is_decimal(field.type):
            old = old.round(field.type.scale)
        if (new := editor.numbers(index, field.name, old)) is not None:
            changed = pa.array(new, mask=np.isnan(new)).cast(field.type, safe=False)
            table = table.set_column(index, field, compute.coalesce(changed, column))
    written = pa.BufferOutputStream()
    (parquet.write_table if is_parquet else feather.write_feather)(table, written)
    return bytes(written.getvalue())


def _is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _like(column: pa.ChunkedArray, cells: list[str | None]) -> pa.Array:
    if not pa.types.is_dictionary(column.type):
        return pa.array(cells, column.type)
    # The categories keep their order.
    names = column.combine_chunks().dictionary
    codes = compute.index_in(pa.array(cells, names.type), names).cast(column.type.index_type)
    return pa.DictionaryArray.from_arrays(codes, names, ordered=column.type.ordered)
