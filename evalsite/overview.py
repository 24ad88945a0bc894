"""What `evalsite --help` prints. A test holds that it lists each of our commands."""

COMMANDS = {
    "Start": {
        "demo": "Run the site with a login, made-up texts and open batches.",
        "serve": "Run the site and its workers.",
        "researcher": "Create a login, or reset its password.",
    },
    "Generate, from file to file": {
        "group": "Find the sentences in which news outlets report the same thing.",
        "intersect": "Write what several sentences all say.",
        "reduce": "Shorten sentences.",
    },
    "Keep texts in a corpus": {
        "upload": "Store a file of sentences as a corpus.",
        "import_outputs": "Add the outputs of your own systems to a corpus.",
        "generate": "Run systems or prompts on a corpus.",
        "outputs": "Print a corpus's outputs.",
        "jobs": "List, cancel, resume or retry background jobs.",
    },
    "Have outputs rated": {
        "launch": "Open a batch from a study file or a file of outputs.",
        "invite": "Print personal links to a batch.",
        "pause": "Pause a batch.",
        "resume": "Open a paused or closed batch again.",
        "close": "Close a batch.",
        "judge": "Have a model answer a questionnaire.",
    },
    "Get results": {
        "export": "Print or save a batch's tables, plots or bundle.",
        "score": "Score a file of ratings, or a bundle.",
        "demographics": "Add a platform's totals about annotators to the methods text.",
    },
    "Train and examine the systems": {
        "train_rewriter": "Teach rewrite and trim your own domain.",
        "induce": "Learn reduction rules from news.",
        "align": "Print the word alignments of sentence pairs.",
        "train_aligner": "Learn the aligner's weights.",
        "coverage": "Measure how much of a sentence its intersections keep.",
    },
    "Run a shared server": {
        "projects": "List the projects, or add one.",
        "token": "Print a token for the HTTP API.",
        "worker": "Run workers without the site.",
    },
}


def overview() -> str:
    sections = [
        "\n".join([f"{task}:", *(f"  {name:16}{does}" for name, does in commands.items())])
        for task, commands in COMMANDS.items()
    ]
    ending = (
        "`evalsite COMMAND --help` lists a command's flags.\n"
        "Django's own commands work too, and `evalsite help --commands` names them all."
    )
    return "\n\n".join(["Usage: evalsite COMMAND ...", *sections, ending])
