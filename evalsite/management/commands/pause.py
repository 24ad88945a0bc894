from evalsite.rest.commands import StateCommand


class Command(StateCommand):
    help = "Pause a batch. Annotators keep their work, and are asked to come back."
    state = "paused"
