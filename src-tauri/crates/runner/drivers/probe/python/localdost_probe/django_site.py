"""Starts a Django project apart from its real data. Its reproducers carry a copy."""

from __future__ import annotations

import contextlib
import importlib
import os
import random
import uuid
from collections.abc import Iterator
from typing import Any, Callable


class NeedsRealDatabase(BaseException):
    """Ends an example whose query SQLite cannot run, since its error would mean nothing."""


def start_django(settings_module: str) -> Callable[[], Any]:
    """Returns what to enter for each example, so that it finds empty tables and caches."""
    os.environ["DJANGO_SETTINGS_MODULE"] = settings_module
    chance = random.Random(0)
    uuid.uuid4 = lambda: uuid.UUID(int=chance.getrandbits(128), version=4)

    def django(name: str) -> Any:
        return importlib.import_module(f"django{name}")

    settings = django(".conf").settings
    in_memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    settings.DATABASES = {it: dict(in_memory) for it in ["default", *settings.DATABASES]}
    cache = "django.core.cache.backends.locmem.LocMemCache"
    settings.CACHES = {it: {"BACKEND": cache} for it in settings.CACHES}
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    django("").setup()
    django(".test.utils").setup_test_environment(debug=False)
    # Tables come straight from the models, as hundreds of migrations take minutes.
    settings.MIGRATION_MODULES = dict.fromkeys(django(".apps").apps.app_configs)
    command = django(".core.management").call_command
    for alias in settings.DATABASES:
        with contextlib.suppress(Exception):
            command("migrate", database=alias, run_syncdb=True, verbosity=0)
    db = django(".db")

    def query(execute: Callable[..., Any], *args: Any) -> Any:
        try:
            return execute(*args)
        except (db.OperationalError, db.NotSupportedError) as error:
            raise NeedsRealDatabase from error

    @contextlib.contextmanager
    def afresh() -> Iterator[None]:
        chance.seed(0)
        django(".core.mail").outbox = []
        for name in settings.CACHES:
            django(".core.cache").caches[name].clear()
        with contextlib.ExitStack() as stack:
            for alias in settings.DATABASES:
                stack.enter_context(db.transaction.atomic(alias))
                stack.enter_context(db.connections[alias].execute_wrapper(query))
            yield
            for alias in settings.DATABASES:
                db.transaction.set_rollback(True, alias)

    return afresh
