// The API's JSON, and what the pages make of it. `make lint` writes the "server/" types from the Python models.

/** @import * as floor from "server/floor" */
/** @import * as game from "server/game" */

/** @typedef {number[]} Point x and y. */
/** @typedef {number[]} Box Least x, least y, greatest x, greatest y. */
/** @typedef {{x: number, y: number, heading: number}} Pose The heading is in degrees clockwise from north. */

// The floor. Lengths are in the chart's units.
/** @typedef {floor.Units} Units */
/** @typedef {floor.ChartAnchor} Anchor */
/** @typedef {floor.ChartPiece} ChartPiece */
/** @typedef {floor.CameraStatus} CameraStatus */
/** @typedef {floor.Touch} Contact */
/** @typedef {floor.RecordingStatus} RecordingStatus */
/** @typedef {floor.FloorState} State */
/** @typedef {floor.TagProblem & {excused: boolean, pressing: boolean}} Problem A game may excuse one. */
/** @typedef {floor.Call} Call */
/** @typedef {floor.Wake} Wake */
/** @typedef {floor.LogJson} Log */
/** @typedef {floor.RecordingJson} Recording */
/** @typedef {floor.RangeJson} Range */
/** @typedef {NonNullable<Call["answer"]>} Answer */
/** @typedef {Omit<floor.ChartFloor, "coverage" | "bounds"> & {coverage: Point[], bounds: Box}} Ground */
/** @typedef {Pick<Ground, "coverage" | "bounds" | "anchors"> & Partial<Ground> & {unwatched?: boolean}} Floor */
/** @typedef {Omit<floor.Chart, "floor"> & {floor: Floor | null}} Chart */
/** @typedef {floor.PositionJson & {sunk?: boolean}} Position */
/** @typedef {Omit<ChartPiece, "outline"> & {outline: Point[]}} Outlined */
/** @typedef {Outlined & {livery: number, gone: boolean, at: Position | undefined}} Piece `livery` numbers its side. */
/** @typedef {Piece & {at: Position}} PlacedPiece */
/** @typedef {{from?: number, to?: number}} Selection The tags at each end of the range. */

// The game. Lengths are in inches.
/** @typedef {game.Blank} Blank */
/** @typedef {game.BoxRow} BoxRow */
/** @typedef {game.Card} Card */
/** @typedef {game.GamePiece} GamePiece */
/** @typedef {game.GameRanges} GameRanges */
/** @typedef {game.GameSetup} GameSetup */
/** @typedef {game.Listing} Listing */
/** @typedef {game.LogLine} LogLine */
/** @typedef {game.Mark} Mark */
/** @typedef {game.Order} Order */
/** @typedef {game.PlayersChart} PlayersChart */
/** @typedef {game.PublicView} PublicView */
/** @typedef {game.RefereePage} RefereePage */
/** @typedef {game.Result} Result */
/** @typedef {game.RulesOnOffer} RulesOnOffer */
/** @typedef {game.Salvo} Salvo */
/** @typedef {game.SidePage} SidePage */
/** @typedef {game.SideView} SideView */
/** @typedef {import("server/review").Review} Review */

// Setting up.
/** @typedef {import("server/setup").SetupProgress} Progress */
/** @typedef {import("server/plan").PlanView} Plan */
/** @typedef {import("server/hall").HallMap} HallMap */

export {};
