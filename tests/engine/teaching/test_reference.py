import re

from explorer.engine.data.prepare import SCALINGS
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES
from explorer.engine.metrics import METRICS
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.teaching.reference import method_reference
from explorer.engine.validity import INDICES, RULES


def test_every_method_has_one_whole_row_in_its_section():
    registries = SCALINGS, METRICS, LINKAGES, LEAF_ORDERS, RULES, INDICES, FLAT_METHODS
    for section, methods in zip(method_reference().split("\n## ")[2:], registries, strict=True):
        heading, _, *rows = (re.split(r"(?<!\\)\|", line) for line in section.splitlines() if line[:1] == "|")
        for cells, method in zip(rows, methods.values(), strict=True):
            assert len(cells) == len(heading)
            words = "".join(cells).replace("\\", "")
            facts = (
                method.label,
                f"`{method.key}`",
                method.summary,
                method.formula,
                getattr(method, "notes", ""),
            )
            assert all(each in words for each in (*facts, *(f"`{param.key}`" for param in method.params)))
