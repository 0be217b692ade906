// Requests to the server. A refusal is thrown as an error whose message is fit to show.

import { NOT_ANSWERING } from "./me.js";

export class ApiError extends Error {}

async function send(method, path, body) {
  const asIs = body === undefined || body instanceof FormData || body instanceof Blob;
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(path, { method, ...(asIs ? { body } : json) });
  } catch {
    throw new ApiError(NOT_ANSWERING);
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new ApiError(answer?.error ?? `spitref answered ${response.status}.`);
  return answer;
}

export const get = (path) => send("GET", path);
export const post = (path, body) => send("POST", path, body);
export const put = (path, body) => send("PUT", path, body);
export const patch = (path, body) => send("PATCH", path, body);
export const remove = (path) => send("DELETE", path);
