// Asking the server. Each call gives a value or a file, or throws a message for the user.
import { newId, pause } from "./dom.js";
import { state, update } from "./store.js";

// Names this page to the server, which keeps its jobs and data from everyone else.
export const visitor = newId();

const [TICKET_PAUSE_MS, RETRY_MS] = [50, 1000];
// The server answers within a second, if only with a ticket. Large bodies get longer.
const [LATE_MS, LOST_MS, BYTES_PER_MS] = [4000, 30_000, 100];
const plainFetch = window.fetch.bind(window);
const unanswered = new Set();

addEventListener("pagehide", () => plainFetch("api/goodbye", { method: "POST", headers: { "X-Visitor": visitor }, keepalive: true }));

function mark(request, isLate) {
  unanswered[isLate ? "add" : "delete"](request);
  if (state.offline !== unanswered.size > 0) update({ offline: !state.offline });
}

// The parsed reply, or a file. A `patient` request outlasts an outage.
async function reach(url, body, patient) {
  const headers = { "X-Visitor": visitor, "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json" };
  const sending = (body.size ?? body.length) / BYTES_PER_MS;
  const late = setTimeout(() => mark(headers, true), LATE_MS + sending);
  try {
    for (; ; await pause(RETRY_MS)) {
      const response = await plainFetch(url, { method: "POST", headers, body, signal: AbortSignal.timeout(Math.round(LOST_MS + sending)) }).catch(() => null);
      if (response?.status === 413) throw new Error("This is too large to send.");
      if (response?.status === 500) throw new Error("This failed because of a fault in lcdash. The server's log has the details.");
      const isJson = response?.headers.get("Content-Type")?.includes("json");
      const reply = response?.ok && (await (isJson && response.status !== 204 ? response.json() : response.blob()).catch(() => null));
      if (reply) return reply;
      if (!patient) throw new Error("The server is not answering. Try again when it is back.");
      mark(headers, true);
    }
  } finally {
    clearTimeout(late);
    mark(headers, false);
  }
}

async function exchange(url, body, patient) {
  let reply = await reach(url, body, patient);
  // Slow work goes on without the request, and is asked for until it is done.
  while (reply.ticket) reply = await pause(TICKET_PAUSE_MS).then(() => reach(`api/ticket/${reply.ticket}`, "{}", patient));
  if (reply.needs) {
    const files = state.parts[reply.needs];
    const digest = files && (await post("data/read", { files, mapping: state.data?.mapping }, patient));
    if (digest !== reply.needs) throw new Error("This study's data is missing or damaged. Load it again.");
  }
  if (reply.needs || reply.again) return exchange(url, body, patient);
  if (reply.error) throw new Error(reply.error);
  return reply;
}

export async function post(path, body = {}, patient = false) {
  const reply = await exchange(`api/${path}`, body instanceof Blob ? body : JSON.stringify(body), patient);
  return reply instanceof Blob ? reply : reply.value;
}

// Dash's callbacks get the same treatment: the visitor's name, tickets, data on demand and patience.
export function carryCallbacks(onFailure) {
  window.fetch = async (url, options) => {
    if (!String(url).includes("_dash-update-component")) return plainFetch(url, options);
    const reply = await exchange(url, options.body, true).catch(onFailure);
    return reply && !(reply instanceof Blob) ? Response.json(reply) : new Response(null, { status: 204 });
  };
}
