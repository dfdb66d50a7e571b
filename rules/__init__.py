"""Holds the rule sets, which are pure functions with no clock, camera, web or hidden randomness.

    rules = rule_set("sampson")
    state = rules.start(setup)
    state, results = rules.apply(state, NextTurn(), floor, dice)

The parts of results are in `rules.results`, of views in `rules.views`, and of scenarios in
`rules.scenario`. A rule set's own actions are in its folder, as in `rules.sampson.actions`.
"""

from rules.actions import Action, EndGame, EndGo, Lift, MoveAction, NextTurn, Ruling, TorpedoContact
from rules.catalogue import RULE_SETS, rule_set
from rules.dice import Chance, DiceNeededError, Roll
from rules.errors import MeasurementNeededError, NotYoursError, OutOfTurnError, RefusalError
from rules.floor import Floor, MeasuredPose
from rules.interface import RuleSet
from rules.results import Result
from rules.scenario import Sample, Scenario, Setup
from rules.views import Outcome, PublicView

__all__ = [
    "RULE_SETS",
    "Action",
    "Chance",
    "DiceNeededError",
    "EndGame",
    "EndGo",
    "Floor",
    "Lift",
    "MeasuredPose",
    "MeasurementNeededError",
    "MoveAction",
    "NextTurn",
    "NotYoursError",
    "OutOfTurnError",
    "Outcome",
    "PublicView",
    "RefusalError",
    "Result",
    "Roll",
    "RuleSet",
    "Ruling",
    "Sample",
    "Scenario",
    "Setup",
    "TorpedoContact",
    "rule_set",
]
