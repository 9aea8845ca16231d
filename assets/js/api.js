// The server's plain routes. Each call gives a value or a file, or throws a message for the user.

export const OFFLINE = "The server is not answering. Your work is safe in this browser.";

// Names this page to the server, which keeps its jobs from everyone else.
const visitor = crypto.getRandomValues(new Uint32Array(4)).reduce((text, part) => text + part.toString(16).padStart(8, "0"), "");

const TICKET_PAUSE_MS = 50;

addEventListener("pagehide", () => fetch("api/goodbye", { method: "POST", headers: { "X-Visitor": visitor }, keepalive: true }));

export async function post(path, body = {}) {
  const isFile = body instanceof Blob;
  const headers = { "X-Visitor": visitor, "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const response = await fetch(`api/${path}`, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) }).catch(() => null);
  if (!response?.ok) throw new Error(response?.status === 413 ? "This is too large to send." : OFFLINE);
  if (!response.headers.get("Content-Type").includes("json")) return response.blob();
  const { value, error, ticket } = await response.json();
  if (error) throw new Error(error);
  if (!ticket) return value;
  // Slow work goes on without the request, and is asked for until it is done.
  await new Promise((resolve) => setTimeout(resolve, TICKET_PAUSE_MS));
  return post(`ticket/${ticket}`);
}
