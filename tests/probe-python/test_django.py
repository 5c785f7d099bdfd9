"""A Django project is probed through its views and models, and its own database is left alone."""

SITE = {
    "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
    "shop/__init__.py": "",
    "shop/settings.py": """
        SECRET_KEY = "for this test"
        INSTALLED_APPS = ["shop"]
        ROOT_URLCONF = "shop.views"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "real.db"}}
    """,
    "shop/models.py": """
        from django.db import models

        class Item(models.Model):
            stock = models.IntegerField()
    """,
    "shop/views.py": """
        from django.conf import settings
        from django.http import HttpResponse
        from django.urls import path
        from .models import Item

        def order(request, number):
            item = Item.objects.get(pk=number)
            if not settings.IS_OPEN:
                return HttpResponse(status=503)
            if int(request.POST["count"]) > item.stock:
                return HttpResponse(status=409)
            return HttpResponse(status=201)

        urlpatterns = [path("items/<int:number>/", order)]
    """,
    "shop/test.py": """
        from django.test import TestCase
        from shop.models import Item

        class ShopTestCase(TestCase):
            def setUp(self):
                self.item = Item.objects.create(stock=3)
    """,
    "shop/test_orders.py": """
        from django.test import override_settings
        from shop.test import ShopTestCase

        @override_settings(IS_OPEN=True)
        class OrderTest(ShopTestCase):
            def setUp(self):
                super().setUp()
                self.url = f"/items/{self.item.pk}/"

            def test_order(self):
                response = self.client.post(self.url, {"count": 2})
                self.assertEqual(response.status_code, 201)
    """,
}


def test_a_boundary_in_a_view_is_found_through_inherited_set_up(project):
    answer = project.probe(SITE, {"shop/views.py": [("> item", ">= item")]})
    assert project.on_disk() == project.written
    assert project.reproduce(answer["differences"][0]) == ("201", "409")
    assert not list(project.folder.rglob("real.db"))


def test_a_second_database_is_kept_in_memory_too(project):
    second = 'DATABASES["stock"] = {**DATABASES["default"], "NAME": "stock.db"}\n    '
    read = "Item.objects.using('stock').count()"
    site = {
        **SITE,
        "shop/settings.py": f"{SITE['shop/settings.py']}    {second}",
        "shop/views.py": SITE["shop/views.py"].replace("item.stock", f"item.stock + {read}"),
    }
    answer = project.probe(site, {"shop/views.py": [("> item", ">= item")]})
    assert project.reproduce(answer["differences"][0]) == ("201", "409")
    assert not list(project.folder.rglob("*.db"))


def test_a_query_that_sqlite_cannot_run_is_no_difference(project):
    query = "item = Item.objects.raw('SELECT pg_sleep(0)')[0]"
    edit = ("return HttpResponse(status=201)", f"{query}; return HttpResponse(status=201)")
    answer = project.probe(SITE, {"shop/views.py": [edit]})
    assert answer["differences"] == []
    assert "SQLite" in answer["notProbed"][0]["reason"]
