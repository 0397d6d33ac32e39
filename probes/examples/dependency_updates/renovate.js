// Reads Renovate's repository config. Presets are named, never expanded: most live elsewhere.

import JSON5 from "json5";

import { Refusal, files, readJson, readText, strictObject } from "../../templates/js/codegenie.js";
import { MAX_CONFIG_BYTES, TEXTS, TEXT_OR_NULL, firstPresent, isMap, map, text, texts } from "./settings.js";

/** @import { Report } from "../../templates/js/codegenie.js" */

// In the order in which Renovate looks. The `renovate` key of package.json comes after them all.
const CONFIG_FILES = [
  "renovate.json",
  "renovate.jsonc",
  "renovate.json5",
  ".github/renovate.json",
  ".github/renovate.jsonc",
  ".github/renovate.json5",
  ".gitlab/renovate.json",
  ".gitlab/renovate.jsonc",
  ".gitlab/renovate.json5",
  ".renovaterc",
  ".renovaterc.json",
  ".renovaterc.jsonc",
  ".renovaterc.json5",
];
const PACKAGE_JSON = "package.json";

export const READS = [...CONFIG_FILES, PACKAGE_JSON];

export const SCHEMA = strictObject({
  tool: { const: "renovate" },
  path: { type: "string" },
  enabled: { type: "boolean" },
  ecosystems: { ...TEXTS, description: "`enabledManagers`; empty if the file sets no limit." },
  folders: { ...TEXTS, description: "`includePaths`; empty if the file sets no limit." },
  schedule: TEXTS,
  timezone: TEXT_OR_NULL,
  presets: TEXTS,
  automerge: { enum: ["all", "some", "none", null], description: "Null if the file leaves it to presets." },
});

/**
 * @param {Report} report
 * @returns {object | null} Null if there is no config, or it can't be read.
 */
export function find(report) {
  const path = firstPresent("renovate", CONFIG_FILES, report);
  if (path) return report.accept("renovate", path, () => summarise(path, parse(readText(path, MAX_CONFIG_BYTES))));

  if (files([PACKAGE_JSON]).length === 0) return null;
  const config = map(report.accept("package_json", PACKAGE_JSON, readJson)).renovate;
  return config ? report.accept("renovate", PACKAGE_JSON, () => summarise(PACKAGE_JSON, config)) : null;
}

/**
 * JSON5 covers JSON and JSON with comments, so it serves for every file name.
 * @param {string} source
 * @returns {unknown}
 */
function parse(source) {
  try {
    // Renovate takes an empty file as a wish for its defaults.
    return JSON5.parse(source || "{}");
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const cause = error.message.replace(/^JSON5: | at \d+:\d+$/g, "");
    const { lineNumber } = /** @type {{ lineNumber?: number }} */ (error);
    throw new Refusal("malformed", `it is not valid JSON5: ${cause}`, lineNumber);
  }
}

/**
 * @param {string} path
 * @param {unknown} config
 * @returns {object}
 */
function summarise(path, config) {
  if (!isMap(config)) throw new Refusal("malformed", "Renovate's config is not an object");
  return {
    tool: "renovate",
    path,
    enabled: config.enabled !== false,
    ecosystems: texts(config.enabledManagers),
    folders: texts(config.includePaths),
    schedule: texts(config.schedule),
    timezone: text(config.timezone),
    presets: texts(config.extends),
    automerge: automerge(config),
  };
}

/**
 * Package rules, managers and update types can each override the top-level setting.
 * @param {Record<string, unknown>} config
 * @returns {"all" | "some" | "none" | null}
 */
function automerge(config) {
  const settings = new Set();
  // A queue, because the file may nest deeper than the stack allows.
  const queue = [config];
  for (const section of queue) {
    settings.add(section.automerge);
    for (const value of Object.values(section)) {
      if (typeof value === "object" && value !== null) queue.push(/** @type {Record<string, unknown>} */ (value));
    }
  }
  if (settings.has(true)) return config.automerge === true && !settings.has(false) ? "all" : "some";
  return config.automerge === false ? "none" : null;
}
