// Requests to the server, or in the static build to the worker that stands in for it.
// The routes are private to this page; Server.Routes has their types.

import { recall, remember } from "./memory.js";
import { noteChange } from "./presses.js";
import { askWorker, BUILD } from "./site/engine.js";

/** @typedef {Server.Routes} Routes */

/**
 * @typedef {object} RequestOptions
 * @property {AbortSignal} [signal]
 * @property {(progress: any) => unknown} [onProgress]
 */

// Not randomUUID, which browsers withhold from a plain HTTP page on another machine.
const PAGE_ID = crypto.getRandomValues(new Uint32Array(4)).join("-");
const MIN_GZIP_LENGTH = 100_000; // characters
const RETRY_MILLISECONDS = 2000;

// The server's key comes in the address that it prints. It is kept in local storage, which the
// host's other ports cannot read, as they could a cookie.
const GIVEN_KEY = BUILD ? null : new URLSearchParams(location.search).get("key");
if (GIVEN_KEY) remember("key", GIVEN_KEY);

let searchSerial = 0;
let currentSearch = new AbortController();
/** @type {PromiseWithResolvers<void> | null} */
let reconnection = null; // set while something waits for the server to answer again

/** No answer came. What was asked may or may not have been done. */
export class NoAnswer extends Error {
  message = `The engine does not answer.${BUILD ? "" : " Is “solver serve” still running?"}`;
}

/** The server refused the request, and changed nothing. */
export class Refusal extends Error {}

/**
 * Whether an error only says that a newer request, or leaving the mode, cancelled this one.
 * @param {unknown} error
 */
export const isCancelled = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Resolves to the route's result, or throws an error whose message is fit to show.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route]["request"]} [fields]
 * @param {RequestOptions} [options]
 * @returns {Promise<Routes[Route]["result"]>}
 */
export async function ask(route, fields, { signal, onProgress } = {}) {
  let answer;
  try {
    const text = await (BUILD ? askWorker : askServer)(route, JSON.stringify(fields ?? {}), signal);
    for await (const line of jsonLines(text)) {
      reconnection?.resolve();
      reconnection = null;
      if (!("progress" in line)) answer = line;
      else if (!signal?.aborted) onProgress?.(line.progress);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // which is how fetch reports a network failure
  }
  signal?.throwIfAborted();
  if (!answer) throw new NoAnswer();
  if ("error" in answer) throw new Refusal(answer.message ?? answer.error);
  return answer.result;
}

/**
 * A request that changes something, which a double click must not make twice.
 * @type {typeof ask}
 */
export const change = (route, fields, options) => {
  noteChange();
  return ask(route, fields, options);
};

/**
 * A request that makes the engine search. It replaces the last one, which throws AbortError.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route]["request"]} fields
 * @param {RequestOptions["onProgress"]} [onProgress]
 */
export function think(route, fields, onProgress) {
  currentSearch.abort();
  currentSearch = new AbortController();
  const numbered = { ...fields, page: PAGE_ID, serial: ++searchSerial };
  return ask(route, numbered, { signal: currentSearch.signal, onProgress });
}

export function stopThinking() {
  // A bot sends no progress, so the server would not notice a closed connection.
  think("stop", {}).catch(() => {});
}

/** Resolves when the server next answers. Until then it is polled. */
export function whenReconnected() {
  if (!reconnection) {
    reconnection = Promise.withResolvers();
    const timer = setInterval(() => ask("setup").catch(() => {}), RETRY_MILLISECONDS);
    reconnection.promise.then(() => clearInterval(timer));
  }
  return reconnection.promise;
}

/**
 * @param {string} route
 * @param {string} json
 * @param {AbortSignal} [signal]
 */
async function askServer(route, json, signal) {
  const response = await fetch(`_page/${route}`, {
    method: "POST",
    signal,
    ...(await encode(json)),
  });
  return response.body?.pipeThrough(new TextDecoderStream());
}

/**
 * A request's headers and body. A long one is gzipped: JSON and base 64 make an uploaded file
 * longer, which must not take it past the server's limit.
 * @param {string} json
 */
async function encode(json) {
  const key = GIVEN_KEY ?? recall("key");
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key}` };
  if (json.length < MIN_GZIP_LENGTH) return { headers, body: json };
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const body = await new Response(stream).arrayBuffer();
  return { headers: { ...headers, "Content-Encoding": "gzip" }, body };
}

/** @param {ReadableStream<string> | undefined} text */
async function* jsonLines(text) {
  if (!text) return;
  const reader = text.getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
