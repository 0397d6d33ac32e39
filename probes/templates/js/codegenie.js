// Everything that a codegenie probe needs in JavaScript, over the bindings of `wit/probe.wit`.

import * as context from "codegenie:probe/context@1.0.0";
import * as repo from "codegenie:probe/repo@1.0.0";

/** @import { Confidence, Diagnostic, Output } from "codegenie:probe/types@1.0.0" */
/** @typedef {{ path?: string, line?: number }} Place Where a diagnostic points. Lines count from 1. */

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
const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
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
 * A file as text, whatever its encoding and line ends. Throws a `Refusal`.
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
 * Decodes UTF-8 or UTF-16, drops a byte order mark and makes every line end a line feed.
 * It can't fail: a byte that isn't UTF-8 is read as Latin-1, which is nearly always what it was.
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function decode(bytes) {
  const [first, second] = bytes;
  let text;
  // Without a mark, UTF-16 shows in the zero half of its first character, which is ASCII.
  if ((first === 0xff && second === 0xfe) || (second === 0 && first > 0 && first < 0x80)) {
    text = new TextDecoder("utf-16le").decode(bytes);
  } else if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0 && second < 0x80)) {
    text = new TextDecoder("utf-16be").decode(bytes);
  } else {
    text = utf8(bytes) ?? withLatin1(bytes);
  }
  return text.replace(/^\ufeff+/, "").replaceAll("\r\n", "\n").replaceAll("\r", "\n");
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
   * What the host is given for these facts.
   * @param {object} facts
   * @returns {Output}
   */
  output(facts) {
    // Both would cross to the host as something that hides the mistake.
    if (facts === undefined || facts instanceof Promise) throw new TypeError("gather must return its facts, at once");
    const diagnostics = [...this.#diagnostics.values()];
    return { slice: JSON.stringify(facts), confidence: this.#confidence, diagnostics, raw: this.#raw };
  }

  /** @param {Diagnostic} diagnostic */
  #add(diagnostic) {
    this.#diagnostics.set(JSON.stringify(diagnostic), diagnostic);
  }
}

/**
 * The component's exports, which the main module must export under the same names.
 * @param {object} manifest
 * @param {(report: Report) => object} findFacts
 * @returns {{ describe: () => string, gather: () => Output }}
 */
export function exportProbe(manifest, findFacts) {
  return {
    describe: () => JSON.stringify(manifest),
    gather() {
      const report = new Report();
      try {
        return report.output(findFacts(report));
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
 * @param {Uint8Array} bytes
 * @returns {string | null}
 */
function utf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
function withLatin1(bytes) {
  // `TextDecoder` takes "latin1" to mean Windows-1252, so each byte is widened to a code unit instead.
  const latin1 = new TextDecoder("utf-16le", { ignoreBOM: true }).decode(new Uint16Array(bytes));
  return latin1.replace(UTF8_SEQUENCE, (run) => utf8(Uint8Array.from(run, (byte) => byte.charCodeAt(0))) ?? run);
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
