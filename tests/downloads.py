"""Small synthetic downloads, rosters and results. Every name in them is made up."""

import io
import json
import struct
import tarfile
import zipfile
import zlib


def notebook(mark="x = 1"):
    cell = {
        "cell_type": "code",
        "source": mark,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def mark_of(candidate):
    return json.loads(candidate.path.read_bytes())["cells"][0]["source"]


class _UnflaggedName(zipfile.ZipInfo):
    """As Windows and macOS write names: in their own encoding, without the UTF-8 flag."""

    def _encodeFilenameFlags(self):
        return self.raw, self.flag_bits


def zipped(files, encoding=None):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            member = name
            if encoding:
                member = _UnflaggedName(name)
                member.raw = name.encode(encoding)
            archive.writestr(member, content)
    return stream.getvalue()


def write_tree(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return stream.getvalue()


def seven_zipped(files, password=None):
    import py7zr

    stream = io.BytesIO()
    with py7zr.SevenZipFile(stream, "w", password=password) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return stream.getvalue()


def rarred(files):
    """RAR 4 without compression, put together here since no free program writes the format."""

    def block(kind, flags, body=b""):
        header = struct.pack("<BHH", kind, flags, len(body) + 7) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    parts = [b"Rar!\x1a\x07\0", block(0x73, 0, bytes(6))]
    for name, content in files.items():
        data, raw = content.encode(), name.encode()
        fields = len(data), len(data), 3, zlib.crc32(data), 0, 20, 0x30, len(raw), 0o100644
        parts += [block(0x74, 0x8200, struct.pack("<IIBIIBBHI", *fields) + raw), data]
    return b"".join([*parts, block(0x7B, 0)])
