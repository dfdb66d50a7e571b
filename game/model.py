"""Defines the base class of everything that a game stores or sends."""

from pydantic import ConfigDict

import rules.model


class GameModel(rules.model.RulesModel):
    """A model whose fields' docstrings reach the OpenAPI document."""

    model_config = ConfigDict(use_attribute_docstrings=True)
