// Narrows the types of the referee's page to a Sampson game, whose views have more fields.

import type * as shared from "/static/js/referee/game/playContext.js";

export type Play = Omit<shared.Play, "view" | "cardOf"> & {
  view: api.SampsonRefereeView;
  cardOf: (tag: number) => api.SampsonCard | undefined;
};
export type PanelProps = Omit<shared.PanelProps, "play"> & { play: Play };
export type ShotProps = Omit<shared.ShotProps, "play"> & { play: Play };
export type Navigation = shared.Navigation;
