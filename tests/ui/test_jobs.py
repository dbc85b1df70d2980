import threading
import weakref

import numpy as np
from PySide6.QtWidgets import QWidget


def test_only_the_latest_request_is_delivered(document, settle):
    queue, delivered = document.jobs.queue(), []
    for number in range(5):
        queue.run(lambda _, number=number: number, delivered.append)
    settle(document)
    assert delivered == [4]


def test_a_patient_request_lets_the_running_one_deliver(document, settle):
    queue, delivered = document.jobs.queue(), []
    for number in range(5):
        queue.run(lambda _, number=number: number, delivered.append, finish_running=True)
    settle(document)
    assert delivered == [0, 4]


def test_cancelled_work_frees_its_arrays_at_once(document, settle):
    arrays, mine = [], threading.local()

    def work(progress):
        matrix, both = np.zeros(10), threading.Barrier(2)
        arrays.append(weakref.ref(matrix))
        mine.yes = True

        def tile(_):
            both.wait(10)
            if not hasattr(mine, "yes"):  # The other thread is the one that notices.
                threading.Event().wait(0.05)
                progress.cancel()
                progress.check()

        progress.quiet(2).map(tile, range(2))

    document.jobs.queue().run(work, print)
    settle(document)
    assert arrays[0]() is None


def test_work_starts_once_the_change_that_asked_for_it_is_painted(document, settle, qtbot):
    happened = []

    class Watched(QWidget):
        def paintEvent(self, event):
            happened.append("painted")

    qtbot.addWidget(widget := Watched())
    with qtbot.waitExposed(widget):
        widget.show()
    happened.clear()
    document.jobs.queue().run(lambda _: happened.append("worked"), lambda _: None)
    threading.Event().wait(0.05)
    widget.update()
    settle(document)
    assert happened == ["painted", "worked"]
