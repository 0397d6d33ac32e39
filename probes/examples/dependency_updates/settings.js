// What both tools' readers share: choosing the file, and taking values whose type nothing has checked.

import { files } from "../../templates/js/codegenie.js";

/** @import { Report } from "../../templates/js/codegenie.js" */

/** The parsers are interpreted, so one huge file could use up the fuel of the whole probe. */
export const MAX_CONFIG_BYTES = 200_000;

export const TEXT_OR_NULL = { type: ["string", "null"] };
export const TEXTS = { type: "array", items: { type: "string" } };

/**
 * The first of a tool's files that exists. Any other gets the warning `<tool>.shadowed`.
 * @param {string} tool
 * @param {string[]} paths
 * @param {Report} report
 * @returns {string | undefined}
 */
export function firstPresent(tool, paths, report) {
  const present = files(paths);
  const [first, ...others] = paths.filter((path) => present.includes(path));
  for (const path of others) report.warn(`${tool}.shadowed`, `${first} is read instead`, { path });
  return first;
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isMap(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {unknown} value
 * @returns {Record<string, unknown>} Empty for anything but a map.
 */
export function map(value) {
  return isMap(value) ? value : {};
}

/**
 * @param {unknown} value
 * @returns {string | null}
 */
export function text(value) {
  return typeof value === "string" ? value : null;
}

/**
 * @param {unknown} value A list, or one string in place of it.
 * @returns {string[]}
 */
export function texts(value) {
  return [value].flat().filter((item) => typeof item === "string");
}
