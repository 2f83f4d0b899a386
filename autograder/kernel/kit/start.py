"""The archive's `__main__`. It must parse in any Python 3, to say that a newer one is needed."""

import importlib
import json
import sys
import zipfile
from pathlib import Path

_OLDEST_PYTHON = (3, 11)

if __name__ == "__main__":
    archive = Path(__file__).resolve().parent
    with zipfile.ZipFile(archive) as content:
        texts = json.loads(content.read("texts.json"))
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit(texts["frontend-old-python"].format(version=sys.version.split()[0]))
    importlib.import_module("autograder_kit.main").main(archive, texts)
