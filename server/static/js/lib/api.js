// Sends requests to the server. The type of an answer follows from its route.

import { guardLastTap } from "./doubleTaps.js";

const PATIENCE_MS = 8000;
const LONG_PATIENCE_MS = 300000;

/** `randomUUID` needs HTTPS, which a hall does not have. */
export const freshId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Refusal extends Error {
  /**
   * @param {string} message Fit to show.
   * @param {number} status 0 when the server could not be reached.
   * @param {{code?: string, dice?: api.WantedRoll[]}} [problem] The whole answer.
   */
  constructor(message, status, problem) {
    super(message);
    this.status = status;
    this.problem = problem;
  }
}

/** Takes any other failure of a request for a lost answer. @param {unknown} error */
export const asRefusal = (error) =>
  error instanceof Refusal ? error : new Refusal(error instanceof Error ? error.message : String(error), 0);

/**
 * The pages work a game in inches and radians, as its rules do.
 * @param {string} path Under /api.
 */
export function address(path) {
  const ofGame = /^\/(game|side|board)/.test(path);
  return `/api${path}${ofGame ? `${path.includes("?") ? "&" : "?"}form=stored` : ""}`;
}

/** Fires "signed-out" when the server no longer knows this device. */
export const session = new EventTarget();

/**
 * @param {string} method
 * @param {string} path Under /api.
 * @param {object | Blob} [body] A file goes as it is, and anything else as JSON.
 * @param {{slow?: boolean}} [options] A slow request is one that the server must work at.
 * @returns {Promise<Response>} Rejects with a Refusal.
 */
export async function send(method, path, body, { slow = body instanceof Blob } = {}) {
  if (method !== "GET") guardLastTap();
  const abort = new AbortController();
  setTimeout(() => abort.abort(), slow ? LONG_PATIENCE_MS : PATIENCE_MS);
  const isFile = body instanceof Blob;
  const response = await fetch(address(path), {
    method,
    signal: abort.signal,
    headers: body ? { "Content-Type": isFile ? "application/octet-stream" : "application/json" } : {},
    body: isFile ? body : body && JSON.stringify(body),
  }).catch(() => {
    throw new Refusal("Foretop cannot be reached. Check that it is running, and on this Wi-Fi.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) session.dispatchEvent(new Event("signed-out"));
  const problem = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(problem.error, response.status, problem);
}

/**
 * Returns the JSON that a request is answered with. It is taken to be slow unless `options` are given.
 * @type {<M extends string, P extends string>(method: M, path: P, body?: object, options?: {slow?: boolean}) => Promise<api.Reply<`${M} ${P}`>>}
 */
export const ask = async (method, path, body, options = { slow: true }) =>
  (await send(method, path, body, options)).json();

/** @type {<P extends string>(path: P, options?: {slow?: boolean}) => Promise<api.Reply<`GET ${P}`>>} */
export const get = (path, options = {}) => ask("GET", path, undefined, options);

/** Saves the file that a form is answered with. @param {string} path @param {object} body */
export async function download(path, body) {
  const response = await send("POST", path, body, { slow: true });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LONG_PATIENCE_MS);
}
