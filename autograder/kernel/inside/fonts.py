"""Whatever fonts a notebook names, Chinese text comes from one that is installed."""

import logging
import warnings
from collections.abc import Callable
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


def adapt(module: Any) -> None:
    logging.getLogger(module.__name__).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    manager = module.fontManager
    installed = {font.name for font in manager.ttflist}
    chinese = [name for name in _CHINESE_FONTS if name in installed][:1]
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
