from evalsite.rest.commands import StateCommand


class Command(StateCommand):
    help = "Close a batch, which stops whoever has not finished."
    state = "closed"
