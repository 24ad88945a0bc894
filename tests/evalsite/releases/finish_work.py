"""Run on a restored database: export the named batches, finish all work, and export them again."""

import sys

import django
from django.core.management import call_command
from django.test import Client


def rate_to_the_end(client, person):
    while not person.ended:
        assert client.get(person.link).status_code == 200
        person.refresh_from_db()
        answers = {"action": "proceed"}
        if person.item and person.stage != "feedback":
            answers = {"new_information": "no", "grammaticality": "4"}
            answers |= {name: right[0] for name, right in person.item.expected.items()}
        step = person.step
        client.post(person.link, {"step": step, **answers})
        person.refresh_from_db()
        assert person.ended or person.step != step


def main(names):
    django.setup()
    from evalsite.jobs.follow import follow
    from evalsite.jobs.models import Job
    from evalsite.studies.models import Batch
    from evalsite.studies.records import counted

    for name in names:
        call_command("export", name, "--out", f"{name}-upgraded.zip")
        batch = Batch.objects.get(name=name)
        assert 0 < counted(batch) < batch.slots
        for person in batch.annotators.order_by("pk"):
            rate_to_the_end(Client(HTTP_HOST="localhost"), person)
        for _ in range(batch.slots):
            if counted(batch) < batch.slots:
                newcomer = Client(HTTP_HOST="localhost")
                newcomer.post(batch.recruitment.link, {"consent": "yes"})
                rate_to_the_end(newcomer, batch.annotators.latest("pk"))
        call_command("export", name, "--out", f"{name}-finished.zip")

    job = Job.objects.get()
    assert job.status == "waiting"
    follow(job)


if __name__ == "__main__":
    main(sys.argv[1:])
