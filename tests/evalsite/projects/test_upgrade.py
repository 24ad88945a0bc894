"""The first release's logins get no right that they lacked, and its data goes into one project."""

import gzip
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from evalsite.core.models import Role

TESTS = Path(__file__).parents[2]
RESULTS = "codename IN ('view_batch', 'view_judgment', 'view_importedratings')"
NO_IDS = "codename NOT LIKE '%participant'"
# By login: the permissions that it had, and the role that follows.
LOGINS = {
    "nothing": ("0", None),
    "batches": ("codename = 'view_batch'", None),
    "results": (RESULTS, Role.VIEWER),
    "reader": ("codename LIKE 'view%'", Role.VIEWER),
    "all but deleting": ("codename NOT LIKE 'delete%'", Role.VIEWER),
    "all but judgments": ("codename != 'view_judgment'", None),
    "all but ids": (NO_IDS, Role.RESEARCHER),
    "all but logins": ("codename NOT LIKE '%user'", Role.RESEARCHER),
    "all": ("1", Role.OWNER),
    "all by a group": ("0", Role.OWNER),
    "all but no staff": ("1", None),
    "superuser": ("0", None),
}
HELD = ("generation_corpus", "studies_batch", "studies_customquestionnaire")


def test_a_login_gets_the_highest_role_whose_every_permission_it_had(tmp_path):
    file = tmp_path / "db.sqlite3"
    file.write_bytes(
        gzip.decompress((TESTS / "evalsite/releases/first/db.sqlite3.gz").read_bytes())
    )
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        for pk, (name, (held, _)) in enumerate(LOGINS.items(), 100):
            db.execute(
                "INSERT INTO auth_user (id, username, is_staff, is_superuser, is_active, password,"
                " first_name, last_name, email, date_joined) VALUES (?,?,?,?,1,'','','','',date())",
                (pk, name, "no staff" not in name, name == "superuser"),
            )
            db.execute(
                "INSERT INTO auth_user_user_permissions (user_id, permission_id)"
                f" SELECT {pk}, id FROM auth_permission WHERE {held}"
            )
        db.executescript("""
            INSERT INTO auth_group VALUES (9, 'everything');
            INSERT INTO auth_group_permissions SELECT NULL, 9, id FROM auth_permission;
            INSERT INTO auth_user_groups SELECT NULL, id, 9 FROM auth_user
                WHERE username = 'all by a group';
        """)
        logins = db.execute("SELECT * FROM auth_user").fetchall()
        counts = [db.execute(f"SELECT 1, count(*) FROM {table}").fetchone() for table in HELD]

    env = os.environ | {"EVALSITE_HOME": str(tmp_path), "DATABASE_URL": ""}
    env["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
    command = [sys.executable, "-m", "evalsite", "projects"]
    listed = subprocess.check_output(command, cwd=TESTS.parent, env=env, text=True)

    wanted = {f"Main,{name},{role.label.lower()}" for name, (_, role) in LOGINS.items() if role}
    assert set(listed.splitlines()[1:]) == wanted
    with closing(sqlite3.connect(file)) as db:
        assert db.execute("SELECT * FROM auth_user").fetchall() == logins
        for table, count in zip(HELD, counts, strict=True):
            found = db.execute(f"SELECT project_id, count(*) FROM {table} GROUP BY 1").fetchall()
            assert found == [count] * bool(count[1])
