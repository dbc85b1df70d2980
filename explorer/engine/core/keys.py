"""The names of keys, as the user's keyboard has them."""

import re
import sys

MAC_SYMBOLS = {"Ctrl": "⌘", "Alt": "⌥"}


def with_native_keys(text: str) -> str:
    """On a Mac, Qt takes ⌘ for Ctrl, so "Ctrl+4" reads "⌘4" and "Ctrl-click" reads "⌘-click"."""
    if sys.platform == "darwin":
        for name, symbol in MAC_SYMBOLS.items():
            text = re.sub(rf"\b{name}\b(\+(?=\w\b))?", symbol, text)
    return text
