// Everything that a codegenie probe needs in JavaScript, over the bindings of `wit/probe.wit`.

import * as context from "codegenie:probe/context@1.0.0";
import * as repo from "codegenie:probe/repo@1.0.0";

/** @import { Confidence, Diagnostic, Output } from "codegenie:probe/types@1.0.0" */
/** @typedef {{ path?: string, line?: number }} Place Where a diagnostic points. Lines count from 1. */

/**
 * A locked package. What is left out is unknown, which is not `false`.
 * @typedef {object} Package
 * @property {string} name
 * @property {string} version
 * @property {"registry" | "tarball" | "git"} [source]
 * @property {boolean} [direct]
 * @property {boolean} [dev]
 * @property {{ resolved?: string, integrity?: string, line?: number, file?: string }[]} [origins]
 * @property {string[]} [dependencies]
 * @property {boolean} [install_script]
 * @property {boolean} [native]
 * @property {string} [license]
 */

/**
 * A folder and its packages. codegenie's `schema/graph.schema.json` describes each key.
 * @typedef {object} Project
 * @property {string} path
 * @property {string} [lockfile]
 * @property {string[]} [files]
 * @property {Package[]} [packages]
 * @property {object[]} [importers]
 * @property {object[]} [local_folders]
 * @property {object[]} [overrides]
 * @property {string[]} [other_sources]
 */

/**
 * Something that a reviewer should look at. It is known by `id`, `path` and `subject`.
 * @typedef {{ id: string, path: string, line?: number, subject: string, message: string, value?: string }} Finding
 */

/** The size past which a file is refused, unless the caller gives another. */
export const MAX_BYTES = 10_000_000;

const KINDS = [
  "not_found",
  "not_granted",
  "not_a_file",
  "symlink_refused",
  "size_cap_exceeded",
  "depth_cap_exceeded",
  "malformed",
  "unreadable",
];
const CONFIDENCES = ["low", "medium", "high"];
const MARKED_ENCODINGS = new Map([
  [0xfffe, "utf-16le"],
  [0xfeff, "utf-16be"],
]);
const FRAMES_SHOWN = 4;

/** Why the host or a parser gave up on a file. A kind from a later release counts as `unreadable`. */
export class Refusal extends Error {
  /**
   * @param {string} kind
   * @param {string} message
   * @param {number} [line]
   */
  constructor(kind, message, line) {
    super(message);
    this.name = "Refusal";
    this.kind = KINDS.includes(kind) ? kind : "unreadable";
    this.line = line;
  }
}

/**
 * The files that match any of the globs, sorted. Listing needs no grant.
 * @param {string[]} globs
 * @returns {string[]}
 */
export function files(globs) {
  return ask(() => repo.files(globs));
}

/**
 * The bytes of a file that the manifest's `reads` covers. Throws a `Refusal`.
 * @param {string} path
 * @param {number} [maxBytes]
 * @returns {Uint8Array}
 */
export function read(path, maxBytes = MAX_BYTES) {
  return ask(() => repo.read(path, BigInt(maxBytes)));
}

/**
 * A file as text, as `decode` gives it. Throws a `Refusal`.
 * @param {string} path
 * @param {number} [maxBytes]
 * @returns {string}
 */
export function readText(path, maxBytes = MAX_BYTES) {
  return decode(read(path, maxBytes));
}

/**
 * The value of a standard JSON file. Throws a `Refusal`.
 * @param {string} path
 * @param {number} [maxBytes]
 * @returns {unknown}
 */
export function readJson(path, maxBytes = MAX_BYTES) {
  return JSON.parse(ask(() => repo.readJson(path, BigInt(maxBytes))));
}

/**
 * What a probe named in `requires` found; null unless it ran and succeeded.
 * @param {string} probe
 * @returns {unknown}
 */
export function sliceOf(probe) {
  return JSON.parse(context.slice(probe) ?? "null");
}

/**
 * The entries of a catalog named in `catalogs`, with the user's additions.
 * @param {string} name
 * @returns {unknown[]}
 */
export function catalog(name) {
  const text = context.catalog(name);
  if (text === undefined) throw new Error(`there is no catalog \`${name}\` for this probe`);
  return JSON.parse(text).entries;
}

/**
 * What a program named in `tools` prints for `--version`.
 * @param {string} tool
 * @returns {string | null}
 */
export function toolVersion(tool) {
  return context.toolVersion(tool) ?? null;
}

/**
 * The settings that the user gave this probe; `{}` if there are none.
 * @returns {unknown}
 */
export function config() {
  return JSON.parse(context.config());
}

/**
 * Decodes UTF-8, or UTF-16 that has a byte order mark, and makes every line end a line feed.
 * It can't fail: a stray byte becomes U+FFFD.
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function decode(bytes) {
  const encoding = MARKED_ENCODINGS.get((bytes[0] << 8) | bytes[1]) ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes).replaceAll("\r\n", "\n").replaceAll("\r", "\n");
}

/**
 * The project in the folder of `lockfile`.
 * @param {string} lockfile A path from the repository's root.
 * @param {Package[]} packages
 * @returns {Project}
 */
export function lockedBy(lockfile, packages) {
  const slash = lockfile.lastIndexOf("/");
  return { path: slash < 0 ? "." : lockfile.slice(0, slash), lockfile: lockfile.slice(slash + 1), packages };
}

/**
 * The JSON Schema of an object that has all of these properties and no others.
 * @param {Record<string, object>} properties
 * @returns {object}
 */
export function strictObject(properties) {
  return { type: "object", additionalProperties: false, required: Object.keys(properties), properties };
}

/** A probe's account of its run. Confidence starts high and only falls. */
export class Report {
  /** @type {Confidence} */
  #confidence = "high";
  /**
   * Keyed, because several paths through a probe often meet the same bad file.
   * @type {Map<string, Diagnostic>}
   */
  #diagnostics = new Map();
  /** @type {string | undefined} */
  #raw;
  /** @type {Project[]} */
  #projects = [];
  /** @type {Finding[]} */
  #findings = [];

  /**
   * Says that facts may mislead.
   * @param {string} id Two lower-case words and a dot.
   * @param {string} message
   * @param {Place} [place]
   */
  warn(id, message, { path, line } = {}) {
    this.#add({ severity: "warning", id, path, line, message });
  }

  /**
   * Says that facts were lost, which makes the confidence low.
   * @param {string} id Two lower-case words and a dot.
   * @param {string} message
   * @param {Place} [place]
   */
  error(id, message, { path, line } = {}) {
    this.#add({ severity: "error", id, path, line, message });
    this.lower("low");
  }

  /**
   * Runs `reader` on a file. A `Refusal` becomes the error `<subject>.<kind>`, and the result null.
   * @template T
   * @param {string} subject
   * @param {string} path
   * @param {(path: string) => T} reader
   * @returns {T | null}
   */
  accept(subject, path, reader) {
    try {
      return reader(path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.error(`${subject}.${error.kind}`, error.message, { path, line: error.line });
      return null;
    }
  }

  /**
   * Makes the confidence at most `confidence`.
   * @param {Confidence} confidence
   */
  lower(confidence) {
    if (CONFIDENCES.indexOf(confidence) < CONFIDENCES.indexOf(this.#confidence)) this.#confidence = confidence;
  }

  /**
   * Sets the detail that is saved as `raw/<probe>.json`.
   * @param {unknown} raw
   */
  attachRaw(raw) {
    this.#raw = JSON.stringify(raw);
  }

  /**
   * Adds a project to the graph, which becomes the raw artifact. The manifest must have `graph`.
   * @param {Project} project
   */
  addProject(project) {
    this.#projects.push(project);
  }

  /**
   * Adds a finding of a kind in the manifest's `findings`.
   * @param {Finding} finding
   */
  addFinding(finding) {
    this.#findings.push(finding);
  }

  /**
   * What the host is given for these facts.
   * @param {object | void} facts
   * @returns {Output}
   */
  output(facts) {
    // Both would cross to the host as something that hides the mistake.
    if (facts === undefined || facts instanceof Promise) throw new TypeError("gather must return its facts, at once");
    const projects = this.#projects;
    if (projects.length && this.#raw) throw new TypeError("a graph is the raw artifact, so no other can be attached");
    return {
      slice: JSON.stringify(facts),
      confidence: this.#confidence,
      diagnostics: [...this.#diagnostics.values()],
      raw: projects.length ? JSON.stringify({ projects }) : this.#raw,
      extra: this.#findings.length ? JSON.stringify({ findings: this.#findings }) : undefined,
    };
  }

  /** @param {Diagnostic} diagnostic */
  #add(diagnostic) {
    this.#diagnostics.set(JSON.stringify(diagnostic), diagnostic);
  }
}

/**
 * The component's exports, which the main module must export under the same names.
 * @param {object} manifest
 * @param {(report: Report) => object | void} findFacts Returns the slice, or nothing if the manifest has none.
 * @returns {{ describe: () => string, gather: () => Output }}
 */
export function exportProbe(manifest, findFacts) {
  return {
    describe: () => JSON.stringify(manifest),
    gather() {
      const report = new Report();
      try {
        const facts = findFacts(report);
        return report.output("slice" in manifest ? facts : (facts ?? {}));
      } catch (error) {
        // A thrown string is the export's `err`. An `Error` is a trap, which tells the user nothing.
        throw explain(error);
      }
    },
  };
}

/**
 * @template T
 * @param {() => T} question
 * @returns {T}
 */
function ask(question) {
  try {
    return question();
  } catch (error) {
    const { payload } = /** @type {{ payload?: repo.Refusal }} */ (error);
    throw payload ? new Refusal(payload.kind, payload.message, payload.line) : error;
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function explain(error) {
  if (!(error instanceof Error && error.stack)) return String(error);
  const frames = error.stack.trim().split("\n", FRAMES_SHOWN);
  return `${error}; in ${frames.map((frame) => frame.replace(/@.*\//, "@")).join(", from ")}`;
}
