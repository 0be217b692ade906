// Requests to the server. A refusal is thrown as an error whose message is fit to show.

import { NOT_ANSWERING } from "./me.js";

export class ApiError extends Error {
  /** @param {string} message @param {Json | null} [answer] What the server sent with its refusal. */
  constructor(message, answer) {
    super(message);
    this.answer = answer;
  }
}

/** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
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
  if (!response.ok) throw new ApiError(answer?.error ?? `spitref answered ${response.status}.`, answer);
  return answer;
}

/** @param {string} path */
export const get = (path) => send("GET", path);
/** @param {string} path @param {unknown} [body] */
export const post = (path, body) => send("POST", path, body);
/** @param {string} path @param {unknown} [body] */
export const put = (path, body) => send("PUT", path, body);
/** @param {string} path @param {unknown} [body] */
export const patch = (path, body) => send("PATCH", path, body);
/** @param {string} path */
export const remove = (path) => send("DELETE", path);
