"""Whatever fonts a notebook names, Chinese text comes from one that is installed."""

import logging
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.kernel.inside.patching import wrap

_CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
)


def chinese_font() -> str:
    installed = {font.name for font in sys.modules["matplotlib.font_manager"].fontManager.ttflist}
    return next((name for name in _CHINESE_FONTS if name in installed), "")


def _set_file(set_file: Callable[..., None], font: Any, file: Any) -> None:
    """A font file of the student's own computer would make saving the figure fail."""
    set_file(font, file if file is None or os.access(file, os.R_OK) else None)


def adapt(module: Any) -> None:
    logging.getLogger(module.__name__).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    wrap(module.FontProperties, "set_file", _set_file)
    manager = module.fontManager
    # matplotlib lists the fonts once and keeps that list, whatever is installed or removed later.
    manager.ttflist = [font for font in manager.ttflist if Path(font.fname).is_file()]
    if not chinese_font():
        for file in sorted({*module.findSystemFonts()} - {font.fname for font in manager.ttflist}):
            with suppress(OSError, RuntimeError):  # It is of a kind that matplotlib cannot use.
                manager.addfont(file)
    chinese = filter(None, [chinese_font()])
    fallback = [manager.findfont(module.FontProperties(family=[name])) for name in chinese]
    found: dict[object, list[str]] = {}

    def find(original: Callable[..., list[str]], font: Any, *args: Any, **kwargs: Any) -> list[str]:
        if args or kwargs or not isinstance(font, module.FontProperties):
            return original(font, *args, **kwargs)
        # matplotlib would score every installed font again for each size of text.
        families = [
            tuple(module.mpl.rcParams.get(f"font.{name}", [name])) for name in font.get_family()
        ]
        key = (
            *families,
            font.get_style(),
            font.get_weight(),
            font.get_file(),
            len(manager.ttflist),
        )
        if key not in found:
            found[key] = list(dict.fromkeys([*original(font), *fallback]))
        return found[key]

    # Should matplotlib drop this private name, Chinese text is drawn as boxes, as it does itself.
    if hasattr(manager, "_find_fonts_by_props"):
        wrap(manager, "_find_fonts_by_props", find)
