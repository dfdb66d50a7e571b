"""Starting, listing and resuming games."""

from dataclasses import replace
from typing import Any

from flask import Response

from game import Request, Settings, StorageError
from game.measuring import rules_called, rules_on_offer
from rules import RefusalError, RuleSet, Scenario, Setup
from server.floor.models import reply, reply_json
from server.floor.referee_view import units_of
from server.play.models import Games, GameState, NewGame, Options, Resuming, RulesOnOffer
from server.play.requests import blueprint, game_piece, read
from server.services import services
from tabletop import InputError

routes = blueprint("games", "/api")


@routes.get("/games/options", responses={200: Options})
def options() -> Response:
    """What a new game can be made of: rule sets, house rules, default tables, and the fleet with its cards"""
    watch = services().lookout.outlook.watch
    setup = Setup(pieces=tuple(watch.fleet or ()), units=units_of(watch))
    sides = dict.fromkeys(piece.side for piece in setup.pieces if piece.is_ship and piece.side)
    return reply(
        Options(
            units=setup.units,
            rules=[_offer(rules, setup) for rules in rules_on_offer()],
            pieces=[game_piece(piece) for piece in setup.pieces],
            sides=list(sides),
        )
    )


@routes.get("/games", responses={200: Games})
def listing() -> Response:
    """Every game in the data folder"""
    return reply(Games(games=services().library.listings()))


@routes.post("/games", responses={200: GameState})
def create(body: NewGame) -> Response:
    """Start a game, at turn 0. The one being played is kept, and can be resumed"""
    using = services()
    try:
        sample = rules_called(body.rules).sample() if body.sample else None
        setup = _setup(body, sample.setup if sample else None)
        settings = body.settings or Settings(name=setup.scenario.name)
        if sample:
            settings = settings.model_copy(update={"camera": False})
        game = using.library.create(setup, settings, request_id=body.id)
    except (StorageError, RefusalError):
        raise
    except InputError as error:
        raise RefusalError(str(error)) from error
    if sample:
        with game.together():
            for tag, fix in sample.floor.items():
                if tag in game.record.fleet:
                    game.place(tag, fix.pose, Request(id=f"sample/{tag}"), steamed=False)
    else:
        using.feed.take_stock()
    return reply_json(using.game_state())


@routes.put("/games/current", responses={200: GameState})
def resume(body: Resuming) -> Response:
    """Take up another game"""
    using = services()
    using.library.resume(body.game)
    using.feed.take_stock()
    return reply_json(using.game_state())


def _offer(rules: RuleSet[Any], setup: Setup) -> RulesOnOffer:
    cards, trouble = [], None
    try:
        state = rules.start(rules.with_tables(setup.model_copy(update={"rules": rules.name})))
        cards = list(rules.referee_view(state, {}).cards)
    except InputError as error:
        trouble = str(error)
    return RulesOnOffer(
        name=rules.name,
        title=rules.title,
        credit=rules.credit,
        summary=rules.summary,
        has_pages=rules.pages is not None,
        house_rules=list(rules.house_rules),
        area_kinds=rules.area_kinds,
        scenario_terms=rules.scenario_terms,
        usual_last_turn=rules.usual_last_turn,
        card_columns=rules.card_columns,
        table_layouts=rules.table_layouts,
        tables=rules.default_tables(),
        cards=cards,
        trouble=trouble,
    )


def _setup(body: NewGame, sample: Setup | None) -> Setup:
    watch = services().lookout.outlook.watch
    pieces = sample.pieces if sample else tuple(watch.fleet or ())
    if unknown := sorted({*(body.tags or ()), *body.cards} - {piece.tag for piece in pieces}):
        raise RefusalError(f"No piece in the fleet has tag {unknown[0]}.")
    chosen = tuple(
        replace(piece, card={**piece.card, **body.cards.get(piece.tag, {})})
        for piece in pieces
        if body.tags is None or piece.tag in body.tags
    )
    if not any(piece.is_ship for piece in chosen):
        raise RefusalError("A game needs ships. List them in the fleet file, or rehearse with the sample.")
    scenario, units = (sample.scenario, sample.units) if sample else (Scenario(), units_of(watch))
    if body.scenario is not None:
        scenario = read(Scenario, "scenario", body.scenario, units)
    return Setup(rules=body.rules, pieces=chosen, scenario=scenario, units=units)
