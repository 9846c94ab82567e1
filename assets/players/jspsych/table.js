// The table of answers: a row of text for each trial.
"use strict";

/** A spreadsheet would run such text as a formula. stimforge removes the apostrophe again. */
const asText = (text) => (/^'*[=+\-@\t\r]/.test(text) && !isFinite(text.replace(/^'*/, "")) ? `'${text}` : text);

const unguarded = (cell) => (asText(cell.slice(1)) === cell ? cell.slice(1) : cell);

const rounded = (value, digits = 1) => (value === undefined ? "" : Number(value.toFixed(digits)));

function dataColumns() {
  return [
    ...["observer", ...task.columns, "choice", "side", "correct", "rt", "onset_ms", "frame_ms", "dropped_frames"],
    ...task.screens.map((name) => `${name}_ms`),
    ...["input", "distance_cm", "sample_px", "attempt", "pauses", "paused_ms", "session", "trial_type"],
  ];
}

function toCsv(rows) {
  const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
}

const byteCount = (text) => new TextEncoder().encode(text).length;
