// Sends what a person enters or corrects. The server says what it did, and when to ask first.

import { ApiError, post } from "./api.js";
import { h } from "./dom.js";
import { confirmed, toast } from "./feedback.js";

const CHANGES_TOLD = 2;

/**
 * Resolves to the record. If later play would change, the person is shown how, and may decline.
 * @param {string} path
 * @param {Json} request
 * @returns {Promise<Json>}
 */
export async function enter(path, request) {
  try {
    return await post(path, request);
  } catch (error) {
    /** @type {string[] | undefined} */
    const changes = error instanceof ApiError ? error.answer?.changes : undefined;
    if (!changes) throw error;
    const list = h("ul", { class: "list" }, changes.map((change) => h("li", null, change)));
    if (!(await confirmed("This changes a later hand too", list, "Change them"))) throw new ApiError("Nothing was changed.");
    return post(path, { ...request, confirm: true });
  }
}

/**
 * Correct a live or saved game, and say what came of it. Resolves to the record as ruled afresh.
 * @param {Json} record
 * @param {Json} request
 */
export async function correct(record, request) {
  const { outcome, ...corrected } = await enter(`/api/games/${encodeURIComponent(record.id)}/corrections`, request);
  const more = outcome.changes.length - CHANGES_TOLD;
  const lines = [outcome.said, ...outcome.changes.slice(0, CHANGES_TOLD), more > 0 && `${more} more changed.`];
  toast(lines.filter(Boolean).map((line, at) => [at > 0 && h("br"), line]));
  return corrected;
}
