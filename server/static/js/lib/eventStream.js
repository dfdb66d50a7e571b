// Listens to an event stream, and opens it afresh when a phone wakes or finds its network again.

import { address } from "./api.js";

/** Its times are the wall clock's, because the other one stops while a phone sleeps. */
export class EventStream {
  /** @type {EventSource | undefined} */
  #source;
  #openedAt = 0;
  #aliveAt = 0;
  #waking = new AbortController();
  #path;
  #handlers;

  /** @param {string} path @param {Record<string, (event: MessageEvent) => void>} handlers By the event's name. */
  constructor(path, handlers) {
    this.#path = path;
    this.#handlers = handlers;
    const { signal } = this.#waking;
    document.addEventListener("visibilitychange", () => this.#open(), { signal });
    window.addEventListener("online", () => this.#open(), { signal });
    this.#open();
  }

  #open() {
    this.#source?.close();
    // A browser allows six connections to one server, so a tab in the background gives up its stream.
    if (document.hidden) return;
    this.#openedAt = this.#aliveAt = Date.now();
    this.#source = new EventSource(address(this.#path));
    for (const [name, handle] of Object.entries(this.#handlers)) this.#source.addEventListener(name, handle);
  }

  get closed() {
    return this.#source?.readyState === EventSource.CLOSED;
  }

  markAlive() {
    this.#aliveAt = Date.now();
  }

  /** @param {number} withinMs */
  isAlive(withinMs) {
    return !this.closed && Date.now() - this.#aliveAt < withinMs;
  }

  /** @param {number} ageMs */
  reopenIfOlder(ageMs) {
    if (Date.now() - this.#openedAt > ageMs) this.#open();
  }

  close() {
    this.#waking.abort();
    this.#source?.close();
  }
}
