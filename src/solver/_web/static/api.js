// Asks the server. The routes are private to this page.

const PAGE = crypto.randomUUID();
let serial = 0;
let search = new AbortController();

/** Resolves to the route's result, or throws an Error whose message is fit to show. */
export async function ask(route, fields = {}, { signal, onProgress } = {}) {
  let answer;
  try {
    const response = await fetch(`_page/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal,
    });
    for await (const line of lines(response.body)) {
      if (!("progress" in line)) answer = line;
      else if (!signal?.aborted) onProgress?.(line.progress);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  signal?.throwIfAborted();
  if (!answer) throw new Error("The engine does not answer. Is “solver serve” still running?");
  if ("error" in answer) throw new Error(answer.error);
  return answer.result;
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

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}
