from pathlib import Path
from queue import Empty

import pytest
from celery import Celery

from evalsite.jobs import broker


@pytest.fixture
def app(tmp_path):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], tmp_path)
    with Celery(set_as_current=False) as app:
        app.conf.update(
            broker_read_url="filesystem://localhost",
            broker_write_url="filesystem://localhost",
            broker_transport="evalsite.jobs.broker:Transport",
            broker_transport_options=folders,
        )
        yield app


@pytest.fixture
def receive(app, monkeypatch):
    monkeypatch.delenv("CELERY_BROKER_URL")

    def arguments(queue="jobs"):
        with app.connection_for_read() as connection:
            assert isinstance(connection.default_channel, broker.Channel)
            return connection.SimpleQueue(queue, no_ack=True).get_nowait().payload[0]

    return arguments


def test_each_message_arrives_once_in_order_and_in_its_own_queue(app, receive):
    for number, queue in enumerate(["jobs", "interactive", "jobs"]):
        app.send_task("task", [number], queue=queue)
    assert [receive(), receive(), receive("interactive")] == [[0], [2], [1]]
    with pytest.raises(Empty):
        receive()


def test_a_worker_does_not_see_a_message_that_is_still_being_written(app, receive, monkeypatch):
    write_text, interrupted = Path.write_text, []

    def write_slowly(path, text, **options):
        path.touch()
        with pytest.raises(Empty):
            receive()
        interrupted.append(path.exists())
        write_text(path, text, **options)

    monkeypatch.setattr(Path, "write_text", write_slowly)
    app.send_task("task", [7], queue="jobs")
    assert (interrupted, receive()) == ([True], [7])


@pytest.mark.parametrize("content", [b"", b'{"body": "W1', b"\0\xff"])
def test_damaged_files_stop_no_worker(app, receive, tmp_path, content):
    for name in ("0_damaged.jobs.msg", "jobs.exchange"):
        (tmp_path / name).write_bytes(content)
    app.send_task("task", [7], queue="jobs")
    assert receive() == [7]
    assert not list(tmp_path.glob("*.msg"))
