from contextlib import contextmanager

from explorer.engine.core.sharing import shared


def test_a_setting_holds_until_the_last_of_overlapping_users_has_left():
    log = []

    @contextmanager
    @shared
    def setting():
        log.append("on")
        yield
        log.append("off")

    first, second = setting(), setting()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert log == ["on"]
    with setting():
        assert log == ["on", "off", "on"]
