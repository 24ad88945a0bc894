import gc

from evalsite.core import heap
from tests.support.servers import wait_until


def test_full_collections_are_put_off_until_the_last_holder_has_let_go(monkeypatch):
    monkeypatch.setattr(heap, "LINGER_SECONDS", 0)
    with heap.large():
        with heap.large():
            pass
        wait_until(lambda: len(heap._holders) == 1, 30)
        before = gc.get_stats()[2]["collections"]
        kept = [[] for _ in range(len(gc.get_objects()) + 100_000)]
        assert gc.get_stats()[2]["collections"] == before
    del kept
    wait_until(lambda: gc.get_threshold() == heap._USUAL, 30)
