import pytest

from rules import Scenario, Setup
from rules.sampson.tables import read_tables
from tabletop import InputError
from tests.support.battles import RULES, duel, piece

TABLES = read_tables({})
DAMAGE = (
    "-99 -50 *25C; -49 -30 *20B; -29 -20 *15A; -19 -1 *10A; 0 5 1; 6 50 2; 51 60 2; 61 65 4; 66 66 66; "
    "67 70 6; 71 80 8A; 81 90 16A; 91 100 24B; 101 120 30AB; 121 140 38C; 141 160 45ABC; 161 230 50ABCC"
)


def test_s10_every_modifier():
    armor = [0, -5, -10, -15, -15, -15, -20, -20, -25, -25]
    bore = [0, 0, 0, 0, 2, 4, 8, 12, 12, 15, 16, 16, 20, 20, 25, 25, 30, 30]
    assert [TABLES.row("armor", value).modifier for value in range(10)] == armor
    assert [TABLES.row("bore", value).modifier for value in range(1, 19)] == bore


@pytest.mark.parametrize("line", DAMAGE.split("; "))
def test_s11_both_ends_of_every_row(line):
    *ends, result = line.split()
    for row in (TABLES.row("damage", int(end)) for end in ends):
        assert f"{'*' * row.backfire}{row.dp}{row.criticals}" == result


@pytest.mark.parametrize(
    ("table", "points", "effects"),
    [
        (
            "critical_a",
            [2, 5, 5, 5, 5, 5, 5, 5, 5, 10],
            "||smoke 3|jammed_port 1|jammed_starboard 1|no_firing 2|late_orders 1|turret_jammed 3 3"
            "|no_torpedoes 5|radio_lost",
        ),
        (
            "critical_b",
            [5, 10, 10, 10, 10, 0, 10, 10, 10, 15],
            "||no_firing 5|bad_estimates 1|burning 2 10,max_speed_down 3|dice_damage 100,torpedoes_lost"
            "|foremost_gun_lost|turret_jammed 5 3|no_torpedoes 10,no_depth_charges 10|turret_lost",
        ),
        (
            "critical_c",
            [10, 15, 15, 15, 15, 0, 15, 15, 15, 0],
            "|gun_lost|burning 5 5|bad_estimates 2|burning 2 10|torpedoes_lost|sinking 15,slowing 1"
            "|max_speed_halved|torpedoes_lost,depth_charges_lost|explodes",
        ),
        (
            "torpedo",
            [10, 10, 15, 15, 20, 20, 25, 20, 10, 0],
            "|speed_down 3|pulls_port 3|pulls_starboard 3|no_starboard_turns|drifting|speed_halved"
            "|rudder_lost 3|foundering 1.5|sinks",
        ),
        (
            "depth_charge",
            [0] * 10,
            "foremost_gun_lost|submerged_speed_down 1|max_speed_down 1|no_periscope|fewer_torpedoes 1"
            "|torpedoes_lost|surfaces_for_good|surfaces_in_place|all_speeds_halved,torpedoes_left 1|explodes",
        ),
    ],
)
def test_s12_s17_s22_every_roll(table, points, effects):
    rows = [TABLES.row(table, roll) for roll in range(1, 101)]
    expected = [pair for pair in zip(points, effects.split("|"), strict=True) for _ in range(10)]
    assert [(row.dp, ",".join(row.effects)) for row in rows] == expected


@pytest.mark.parametrize(
    ("index", "change", "message"),
    [
        (3, {"from": 32}, "row 4: there is a gap before 32"),
        (3, {"from": 30}, "row 4: it overlaps row 3"),
        (3, {"to": 20}, "row 4: it ends before"),
        (9, {"to": 99}, "row 10: nothing covers 100"),
        (0, {"dp": "lots"}, "row 1: The DP must be a whole number"),
        (0, {"criticals": "AD"}, "row 1: The criticals cannot be 'AD'. Give up to nine"),
        (1, {"effects": ["mutiny"]}, "row 2: 'mutiny' is not an effect"),
        (1, {"effects": ["burning 2"]}, "row 2: 'burning 2' is wrong"),
    ],
)
def test_a_bad_table_is_refused_with_its_row_named(index, change, message):
    tables = RULES.default_tables()
    tables["torpedo"][index] |= change
    with pytest.raises(InputError, match=f"The torpedo table, {message}"):
        duel(tables=tables)


def test_an_edited_table_is_played_and_stored():
    assert duel(tables={"damage": [{"dp": 7}]}).shell(50)[2].dp == 243
    setup = RULES.with_tables(RULES.sample().setup)
    assert setup.scenario.tables == RULES.default_tables()
    assert RULES.start(Setup.model_validate_json(setup.model_dump_json())) == RULES.start(setup)


def test_s1_s24_cards_come_from_the_type_unless_the_fleet_says_otherwise():
    kinds = ("battleship", "cruiser", "destroyer", "merchantman", "submarine")
    ships = RULES.start(Setup(pieces=[piece(tag, kind, "Blue") for tag, kind in enumerate(kinds)])).ships
    assert [
        (s.max_speed_in, s.armor, s.dp, sum(s.guns), s.bore, s.secondary, s.range_in, s.torpedoes)
        for s in ships.values()
    ] == [
        (10, 8, 250, 8, 15, 6, 180, 0),
        (11, 3, 140, 8, 8, 4, 144, 6),
        (12, 0, 70, 4, 5, 0, 96, 8),
        (4, 0, 50, 0, 0, 0, 0, 0),
        (7, 0, 50, 1, 4, 0, 60, 12),
    ]
    ship = duel({"armour": 5, "turrets": "3+2+3", "range": "10'", "secondary": "-"})[1]
    assert (ship.armor, ship.guns, ship.range_in, ship.secondary) == (5, (3, 2, 3), 120, 0)
    assert ship.card.turrets[1].arc == (45, 135)


@pytest.mark.parametrize(
    ("card", "scenario", "message"),
    [
        ({"dp": "many"}, {}, r"Battleship 1 \(dp\)"),
        ({"turrets": "two"}, {}, r"Battleship 1 \(turrets\)"),
        ({"arcs": "0-90"}, {}, "one arc for each"),
        ({}, {"house_rules": {"free_rum": True}}, "no house rule"),
        ({}, {"entry_turns": {9: 2}}, "tag 9"),
        ({}, {"submerged": {1: {}}}, "cannot start submerged"),
        ({}, {"sides": ["Red"]}, "none of the scenario's sides"),
    ],
)
def test_a_bad_setup_is_refused(card, scenario, message):
    with pytest.raises(InputError, match=message):
        RULES.start(Setup(pieces=[piece(1, "battleship", "Blue", **card)], scenario=Scenario(**scenario)))
