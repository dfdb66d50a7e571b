"""The routes of the fleet editor, and of fleets saved by name."""

from pathlib import Path
from typing import Literal

from flask import Response
from pydantic import Field, JsonValue

from calibration.calibration import OWN_CAMERA
from calibration.checks import far_anchors, mast_on_anchor
from calibration.planner.plan import too_small_for_tag
from calibration.solver.refitting import refit
from rules.catalogue import RULE_SETS, rule_set, rule_sets
from rules.scenario import CardColumn
from server.auth.roles import REFEREE
from server.floor.referee_view import units_of
from server.services import services
from server.setup.fleet_sheets import (
    Remark,
    Remarks,
    Sheet,
    fleet_of,
    read_sheet,
    sheet_of,
    with_card_units,
    write_fleet,
)
from server.setup.kits import opening_card
from server.setup.plan_choices import read_choices
from server.setup.saved_items import SavedItems, SavedList, StoredItem
from server.web.models import ApiModel, ErrorJson, KeyPath
from server.web.replies import reply, reply_file
from server.web.routing import Routes
from server.web.uploads import FILE_BODY, FileQuery, uploaded
from tabletop import Fleet, InputError, Units, fleet_csv, read_fleet
from tabletop.files.text import MAX_TEXT_BYTES
from tabletop.fleet.fields import PIECE_FIELDS
from tabletop.fleet.fleet_file import decode_fleet, fleet_workbook
from tabletop.fleet.piece_types import PIECE_TYPES, PieceType
from tabletop.wording import counted
from vision.rangefinder import fleet_reader

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

routes = Routes(__name__, "/api/setup", roles=REFEREE, errors={409: ErrorJson})


class CardLayout(ApiModel):
    rules: str
    title: str
    columns: list[CardColumn]
    defaults: JsonValue
    """Each type's usual card, with lengths in inches."""
    types: dict[str, PieceType]
    """The types that these rules are usually played with."""


class PieceColumn(ApiModel):
    key: str
    labels: dict[str, str]
    """The label of its box, for each of "ship", "torpedo" and "other" that has one."""


class Editor(ApiModel):
    sheet: Sheet
    """The fleet in use."""
    types: dict[str, PieceType]
    columns: list[PieceColumn]
    cards: list[CardLayout]
    trouble: str | None
    """Why the fleet's file cannot be read, if it cannot."""


class FleetCheck(Sheet):
    rules: str = RULE_SETS[0]
    """The rule set whose cards are to be checked."""


class Importing(FileQuery):
    units: Units = Units.INCHES
    """The units of the bare numbers."""


class Exporting(Sheet):
    format: Literal["csv", "xlsx"]


class NamedSheet(Sheet):
    name: str = Field(max_length=80)


class Shown(ApiModel):
    tags: list[int]
    """The tags in view, with the one that looks largest first."""


class Mast(ApiModel):
    tag: int
    anchor: int
    height_in: float
    sigma_in: float


class Masts(ApiModel):
    anchors: list[int]
    """The anchors that are far enough from the camera to measure on, the best first."""
    masts: list[Mast]


def _editor_units() -> Units:
    using = services()
    choices, calibration = (
        read_choices(using.setup_files.data_folder),
        using.lookout.outlook.watch.calibration,
    )
    units = calibration.units if calibration and choices.venue is None else choices.units
    return Units.CENTIMETRES if units.is_metric else Units.INCHES


def _saved_fleets() -> SavedItems[Sheet]:
    setup_files = services().setup_files
    return SavedItems(setup_files.data_folder / "fleets", Sheet, setup_files.fleet_path, _earlier_fleet)


def _earlier_fleet(path: Path) -> StoredItem:
    units = units_of(services().lookout.outlook.watch)
    sheet = sheet_of(with_card_units(read_fleet(path, units), units), _editor_units())
    return StoredItem.of("Earlier fleet", _summary(sheet), sheet)


def _summary(sheet: Sheet) -> str:
    sides = dict.fromkeys(filter(None, (row.get("side", "")[:80] for row in sheet.rows)))
    return " · ".join([counted(len(sheet.rows), "piece"), *list(sides)[:4]])


@routes.get("/fleet", responses={200: Editor})
def show() -> Response:
    """Get the fleet in use, as cells, with each type's own sizes and cards."""
    path, watch = services().setup_files.fleet_path, services().lookout.outlook.watch
    fleet, trouble = watch.fleet or Fleet(()), None
    try:
        fleet = read_fleet(path, units_of(watch)) if path.exists() else fleet
    except InputError as error:
        trouble = str(error)
    cards = [
        CardLayout(
            rules=rules.name,
            title=rules.title,
            columns=list(rules.card_columns),
            defaults=rules.card_defaults(),
            types=dict(rules.templates or PIECE_TYPES),
        )
        for rules in rule_sets()
    ]
    sheet = sheet_of(with_card_units(fleet, units_of(watch)), _editor_units())
    columns = [PieceColumn(key=each.key, labels=dict(each.labels)) for each in PIECE_FIELDS]
    return reply(Editor(sheet=sheet, types=PIECE_TYPES, columns=columns, cards=cards, trouble=trouble))


@routes.put("/fleet", responses={204: None})
def save(body: Sheet) -> Response:
    """Put a fleet in use. A game under way keeps its own until the referee adopts the change."""
    setup_files, calibration = services().setup_files, services().lookout.outlook.watch.calibration
    setup_files.check_changeable()
    fleet = fleet_of(body)
    if calibration:
        fleet_reader(calibration, fleet)  # refuses one that does not suit this floor
    write_fleet(fleet, body.units, setup_files.fleet_path)
    return Response(status=204)


@routes.post("/fleet/checks", responses={200: Remarks})
def check(body: FleetCheck) -> Response:
    """List what is wrong with a fleet, cell by cell."""
    (pieces, remarks), rules = read_sheet(body), rule_set(body.rules)
    for row, piece in pieces.items():
        try:
            if piece.is_ship:
                opening_card(piece, rules, body.units)
        except InputError as error:
            remarks.append(Remark(row=row, key="card", text=str(error), blocks=False))
    if (choices := read_choices(services().setup_files.data_folder)).venue:
        remarks += [
            Remark(row=row, key="length", text=text, blocks=False)
            for row, piece in pieces.items()
            if piece.is_ship and (text := too_small_for_tag(piece.length_in, choices.tag_size_in, body.units))
        ]
    return reply(Remarks(remarks=remarks))


@routes.put("/fleet/import", responses={200: Sheet}, openapi_extensions=FILE_BODY)
def upload(query: Importing) -> Response:
    """Read a CSV file or a workbook into cells. Nothing is saved."""
    fleet = decode_fleet(uploaded(MAX_TEXT_BYTES), query.name, query.units)
    return reply(sheet_of(with_card_units(fleet, query.units), _editor_units()))


@routes.post("/fleet/export", responses={200: {"content": {"text/csv": {}, _XLSX: {}}}})
def export(body: Exporting) -> Response:
    """Download a fleet as a file."""
    fleet = fleet_of(body)
    if body.format == "xlsx":
        return reply_file(fleet_workbook(fleet, body.units), _XLSX, "fleet.xlsx")
    # Without the mark at its start, Excel garbles accents.
    return reply_file(fleet_csv(fleet, body.units).encode("utf-8-sig"), "text/csv", "fleet.csv")


@routes.get("/fleets", responses={200: SavedList})
def saved() -> Response:
    """List the fleets saved for another night."""
    return reply(_saved_fleets().listing())


@routes.post("/fleets", responses={200: SavedList})
def keep(body: NamedSheet) -> Response:
    """Save a fleet by name, finished or not."""
    _saved_fleets().put(body.name, _summary(body), Sheet(units=body.units, rows=body.rows))
    return reply(_saved_fleets().listing())


@routes.get("/fleets/<key>", responses={200: Sheet})
def take(path: KeyPath) -> Response:
    """Get a saved fleet's cells, in the editor's units if it is finished."""
    _, sheet = _saved_fleets().take(path.key)
    if sheet.units is not _editor_units() and len(read_sheet(sheet)[0]) == len(sheet.rows) > 0:
        sheet = sheet_of(fleet_of(sheet), _editor_units())
    return reply(sheet)


@routes.delete("/fleets/<key>", responses={200: SavedList})
def forget(path: KeyPath) -> Response:
    """Delete a saved fleet."""
    _saved_fleets().forget(path.key)
    return reply(_saved_fleets().listing())


@routes.get("/tags", responses={200: Shown})
def tags() -> Response:
    """List every tag that the camera can read just now."""
    sightings = sorted(services().tag_finder.look().sightings, key=lambda sighting: -sighting.size_px)
    return reply(Shown(tags=list(dict.fromkeys(sighting.tag for sighting in sightings))))


@routes.get("/masts", responses={200: Masts})
def masts() -> Response:
    """Measure the height of each tag that stands over an anchor far from the camera."""
    calibration = services().lookout.outlook.watch.calibration
    if calibration is None:
        raise InputError("Masts are measured against the anchors, so calibrate the hall first.")
    look, anchors = services().tag_finder.look(), {anchor.tag for anchor in calibration.hall_anchors}
    # The camera may have been knocked since, and anchors kicked.
    calibration = refit(calibration.cameras[OWN_CAMERA], look.size_px, look.corners_px).calibration
    found = {
        tag: mast_on_anchor(calibration, at) for tag, at in look.corners_px.items() if tag not in anchors
    }
    heights = [
        Mast(tag=tag, anchor=over[0], height_in=over[1].measured_in, sigma_in=over[1].sigma_in)
        for tag, over in found.items()
        if over
    ]
    return reply(Masts(anchors=far_anchors(calibration), masts=heights))
