// Counts the TODO markers in each Markdown file.

import { exportProbe, files, readText, strictObject } from "./codegenie.js";

/** @import { Report } from "./codegenie.js" */

const MARKDOWN = ["**/*.md", "**/*.markdown"];
const MARKER = /\bTODO\b/g;

const MANIFEST = {
  name: "example.template",
  version: "0.1.0",
  description: "Counts the TODO markers in each Markdown file",
  slice: "template_slice",
  schema: strictObject({
    total: { type: "integer", minimum: 0 },
    files: {
      description: "The files that have a marker.",
      type: "array",
      items: strictObject({ path: { type: "string" }, count: { type: "integer", minimum: 1 } }),
    },
  }),
  applies_when: MARKDOWN,
  reads: MARKDOWN,
};

/**
 * Finds the facts. An exception loses all of them, so a bad file goes in the report.
 * @param {Report} report
 * @returns {{ total: number, files: { path: string, count: number }[] }}
 */
function countMarkers(report) {
  const counted = files(MARKDOWN).flatMap((path) => {
    const markers = report.accept("markdown", path, readText)?.match(MARKER);
    return markers ? [{ path, count: markers.length }] : [];
  });
  return { total: counted.reduce((total, file) => total + file.count, 0), files: counted };
}

export const { describe, gather } = exportProbe(MANIFEST, countMarkers);
