from evalsite.rest.commands import StateCommand


class Command(StateCommand):
    help = "Open a paused or closed batch again."
    state = "open"
