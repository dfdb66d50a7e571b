"""The base of everything that a game stores or sends."""

from pydantic import ConfigDict

import rules.model


class GameModel(rules.model.RulesModel):
    """Its fields' docstrings reach the OpenAPI document."""

    model_config = ConfigDict(use_attribute_docstrings=True)
