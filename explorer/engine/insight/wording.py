"""Settings as a window names them: by their labels, never by a keyword or an option."""

from explorer.engine.core.errors import Keyword
from explorer.engine.model.keywords import settings
from explorer.engine.readers import OPTIONS


def by_label(keyword: Keyword) -> str:
    params = settings() | {option.key: option for option in OPTIONS}
    name = f"“{params[keyword.key].label}”"
    return name if keyword.value is None else f"{name} set to {keyword.value}"
