import pytest

from explorer.ui.document import Document


@pytest.fixture
def document(qtbot):
    """A document with no window around it. `document.adopt(cut)` or `document.open(Work(data))` fills it."""
    document = Document()
    yield document
    document.jobs.close()


@pytest.fixture
def settle(qtbot):
    """Wait until a document's jobs are done and their results are delivered."""
    return lambda document: qtbot.waitUntil(lambda: not document.jobs.busy, timeout=120_000)
