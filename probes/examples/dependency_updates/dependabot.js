// Reads version 2 of Dependabot's config. It has no presets, and can't turn on automerge.

import { LineCounter, parseDocument } from "yaml";

import { Refusal, readText, strictObject } from "../../templates/js/codegenie.js";
import { MAX_CONFIG_BYTES, TEXTS, TEXT_OR_NULL, firstPresent, map, text, texts } from "./settings.js";

/** @import { Report } from "../../templates/js/codegenie.js" */

const SCHEDULE_KEYS = ["interval", "day", "time", "timezone", "cronjob"];

export const READS = [".github/dependabot.yml", ".github/dependabot.yaml"];

export const SCHEMA = strictObject({
  tool: { const: "dependabot" },
  path: { type: "string" },
  updates: {
    type: "array",
    items: strictObject({
      ecosystem: { type: "string" },
      folders: { ...TEXTS, description: "As written: from the root, and perhaps with wildcards." },
      schedule: strictObject(Object.fromEntries(SCHEDULE_KEYS.map((key) => [key, TEXT_OR_NULL]))),
      enabled: { type: "boolean", description: "False if only security updates are wanted." },
    }),
  },
});

/**
 * @param {Report} report
 * @returns {object | null} Null if there is no config, or it can't be read.
 */
export function find(report) {
  const path = firstPresent("dependabot", READS, report);
  if (!path) return null;
  return report.accept("dependabot", path, () => summarise(path, map(parse(readText(path, MAX_CONFIG_BYTES))), report));
}

/**
 * @param {string} source
 * @returns {unknown}
 */
function parse(source) {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, merge: true, prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    throw new Refusal("malformed", `it is not valid YAML: ${error.message}`, lineCounter.linePos(error.pos[0]).line);
  }
  try {
    return document.toJS();
  } catch (cause) {
    // Only now do aliases resolve, so this is where one that dangles or multiplies shows.
    throw new Refusal("malformed", `it is not valid YAML: ${/** @type {Error} */ (cause).message}`);
  }
}

/**
 * @param {string} path
 * @param {Record<string, unknown>} config
 * @param {Report} report
 * @returns {object}
 */
function summarise(path, config, report) {
  if (config.version !== 2 && config.version !== "2") throw new Refusal("malformed", "its `version` is not 2");
  if (!Array.isArray(config.updates)) throw new Refusal("malformed", "it has no list of `updates`");
  const groups = map(config["multi-ecosystem-groups"]);

  const updates = config.updates.map(map).flatMap((update, index) => {
    const ecosystem = text(update["package-ecosystem"]);
    if (!ecosystem) {
      report.error("dependabot.incomplete", `entry ${index + 1} of \`updates\` names no ecosystem`, { path });
      return [];
    }
    const group = map(groups[text(update["multi-ecosystem-group"]) ?? ""]);
    const schedule = map(group.schedule ?? update.schedule);
    return {
      ecosystem,
      folders: texts(update.directories ?? update.directory),
      schedule: Object.fromEntries(SCHEDULE_KEYS.map((key) => [key, text(schedule[key])])),
      enabled: update["open-pull-requests-limit"] !== 0,
    };
  });
  return { tool: "dependabot", path, updates };
}
