// Finds out how Renovate and Dependabot are set to update a repository's dependencies.

import { exportProbe, strictObject } from "../../templates/js/codegenie.js";
import * as dependabot from "./dependabot.js";
import * as renovate from "./renovate.js";

// There is no `applies_when`, because it is worth knowing that a repository has neither tool.
const MANIFEST = {
  name: "example.dependency_updates",
  version: "0.1.0",
  description: "Reads the settings of Renovate and Dependabot",
  slice: "dependency_updates",
  schema: strictObject({ configs: { type: "array", items: { oneOf: [dependabot.SCHEMA, renovate.SCHEMA] } } }),
  reads: [...dependabot.READS, ...renovate.READS],
};

export const { describe, gather } = exportProbe(MANIFEST, (report) => ({
  configs: [dependabot.find(report), renovate.find(report)].filter((config) => config !== null),
}));
