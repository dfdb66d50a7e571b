"""The blueprint that every file of routes uses, which records who may call each route."""

from typing import Any

from flask import Flask
from flask_openapi.blueprint import APIBlueprint
from flask_openapi.types import ResponseDict

from server.auth.roles import Roles

JPEG: dict[str, Any] = {"content": {"image/jpeg": {}}}
"""This describes a picture in a route's `responses`."""


class Routes(APIBlueprint):
    """A blueprint that is named after its module.

    Its routes are open to `roles`, unless one passes `roles=` of its own. With neither, a route is closed.
    """

    def __init__(
        self, module: str, prefix: str | None = None, *, roles: Roles = (), errors: ResponseDict | None = None
    ) -> None:
        super().__init__(module.rpartition(".")[2], module, url_prefix=prefix, abp_responses=errors)
        self._roles = roles

    def add_url_rule(self, rule: str, *arguments: Any, **options: Any) -> None:
        open_to(options["view_func"], options.pop("roles", self._roles))
        super().add_url_rule(rule, *arguments, **options)


def open_to(view: Any, roles: Roles) -> None:
    """Records on a view function who may call it."""
    view.roles = roles


def roles_of(app: Flask, endpoint: str) -> Roles:
    """Returns who may call an endpoint. The guard and the OpenAPI document both ask this."""
    return getattr(app.view_functions[endpoint], "roles", ())
