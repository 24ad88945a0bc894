"""Schemathesis sends what the OpenAPI file allows and what it forbids, seeded by conftest.py."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from evalsite.core.models import Role
from tests.support.api import token
from tests.support.batches import arrive, finish, make_batch

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.mark.slow
@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_every_response_is_as_the_openapi_file_says(transactional_db, mode):
    finish(arrive(batch := make_batch()))
    headers = {"Authorization": f"Bearer {token(Role.OWNER)}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    operations, statuses = [each.ok() for each in schema.get_all_operations()], set()
    assert len(operations) > 10

    for operation in operations:
        if mode.is_negative and not (list(operation.iter_parameters()) or operation.body):
            continue

        @settings(max_examples=20, suppress_health_check=list(HealthCheck))
        @given(case=operation.as_strategy(generation_mode=mode), real=st.booleans())
        def send(case, real):
            if real and "id" in (case.path_parameters or {}):
                case.path_parameters["id"] = batch.pk
            response = case.call(headers=headers)
            statuses.add(response.status_code)
            # Django itself answers an address that is none of the API's.
            if response.status_code != 404 or "json" in response.headers["content-type"][0]:
                case.validate_response(response, checks=CHECKS)

        send()
    assert (422 if mode.is_negative else 200) in statuses
