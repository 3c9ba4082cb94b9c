// Asks the server. The routes are private to this page.

import { recall, remember } from "./memory.js";
import { noteChange } from "./presses.js";

// Not randomUUID, which a page on another machine's address does not have.
const PAGE = crypto.getRandomValues(new Uint32Array(4)).join("-");
const PACKED_FROM = 100_000; // characters
const RETRY = 2000; // milliseconds

// The server's key comes in the address that it prints. It is kept in local storage, which the
// host's other ports cannot read, as they could a cookie.
const GIVEN_KEY = new URLSearchParams(location.search).get("key");
if (GIVEN_KEY) remember("key", GIVEN_KEY);

let serial = 0;
let search = new AbortController();
let silence = null; // while the server is away, what waits for it

/** No answer came. What was asked may or may not have been done. */
export class Silence extends Error {
  message = "The engine does not answer. Is “solver serve” still running?";
}

/** The server said no, and changed nothing. */
export class Refusal extends Error {}

/** Resolves to the route's result, or throws an error whose message is fit to show. */
export async function ask(route, fields = {}, { signal = null, onProgress = null } = {}) {
  let answer;
  try {
    const request = { method: "POST", signal, ...(await packed(JSON.stringify(fields))) };
    const response = await fetch(`_page/${route}`, request);
    silence?.resolve();
    silence = null;
    for await (const line of lines(response.body)) {
      if (!("progress" in line)) answer = line;
      else if (!signal?.aborted) onProgress?.(line.progress);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  signal?.throwIfAborted();
  if (!answer) throw new Silence();
  if ("error" in answer) throw new Refusal(answer.message ?? answer.error);
  return answer.result;
}

/** A request that changes something, which a double click must not make twice. */
export function change(route, fields, options) {
  noteChange();
  return ask(route, fields, options);
}

/** A question that makes the engine search. It replaces the last one, which throws AbortError. */
export function think(route, fields, onProgress) {
  search.abort();
  search = new AbortController();
  const ticket = { page: PAGE, serial: ++serial };
  return ask(route, { ...fields, ...ticket }, { signal: search.signal, onProgress });
}

export function stopThinking() {
  // A bot sends no progress, so the server would not notice a closed connection.
  think("stop", {}).catch(() => {});
}

/** Resolves when the server next answers. Until then it is asked now and again. */
export function whenBack() {
  if (!silence) {
    silence = Promise.withResolvers();
    const timer = setInterval(() => ask("setup").catch(() => {}), RETRY);
    silence.promise.then(() => clearInterval(timer));
  }
  return silence.promise;
}

/** JSON and base 64 make a file longer, which must not take it past the limit on a request. */
async function packed(json) {
  const key = GIVEN_KEY ?? recall("key");
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key}` };
  if (json.length < PACKED_FROM) return { headers, body: json };
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const body = await new Response(stream).arrayBuffer();
  return { headers: { ...headers, "Content-Encoding": "gzip" }, body };
}

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}
