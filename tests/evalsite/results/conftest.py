from dataclasses import asdict, replace

import pytest

from evalsite.protocol.plan import Plan
from evalsite.results.simulate import fill
from evalsite.studies.assignment import quality_rules
from generation.systems import Generated
from tests.support.batches import make_batch, records


@pytest.fixture
def batch(db):
    """Finished by simulated annotators, one of them excluded. Beta leaves one source empty, and
    shares a text with alpha in another."""
    outputs = [
        replace(record, source=replace(record.source, extra={"topic": "=SUM(A1)"}))
        for record in records(sources=3)
    ]
    outputs[1] = replace(outputs[1], generated=Generated(""))
    outputs[3] = replace(outputs[3], generated=outputs[2].generated)
    plan = Plan(seed=7, mean="arithmetic", oracle=("alpha", "beta"))
    made = make_batch(outputs, simulated=True, plan=asdict(plan), raters=2)
    fill(made)
    quality_rules.override(
        annotator=made.annotators.first(), excluded=True, reason="Careless.", by="me"
    )
    fill(made)
    return made
