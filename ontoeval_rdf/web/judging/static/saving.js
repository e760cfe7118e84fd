// Telling the judge whether their answers are safe, and getting them out of the browser if they are not.

import { byId, counted, element, setText } from "./dom.js";
import { page } from "./server.js";

/** `table(answers)` gives the rows, header first, of a file that the organiser can load. */
export function watchSaving(sitting, table) {
  const { outbox } = sitting;
  byId("download").onclick = () => download(table(outbox.unsaved));
  byId("retry").onclick = () => {
    for (const letter of outbox.refused) outbox.mark(letter, null);
    sitting.sync();
  };
  byId("discard").onclick = () => {
    if (!confirm("Discard the answers that the service did not accept?")) return;
    for (const letter of outbox.refused) outbox.remove(letter);
    sitting.sync();
  };
}

export function showSaving({ outbox, failure, dealt }) {
  const { waiting, refused } = outbox;
  const unsaved = waiting.length + refused.length;
  const state = refused.length || (failure && unsaved) ? "unsaved" : unsaved ? "saving" : "saved";
  const words = { unsaved: `${unsaved} not saved`, saving: "Saving…", saved: dealt ? "All saved" : "" };
  byId("saving").className = state;
  setText("saving", words[state]);
  setText("trouble-text", trouble(outbox, failure));
  byId("trouble").hidden = !failure && !refused.length;
  byId("download").hidden = !outbox.unsaved.length;
  byId("discard").hidden = !refused.length;
}

function trouble({ waiting, refused, durable }, failure) {
  if (!failure) {
    const what = counted(refused.length, "answer was", "answers were");
    return refused.length ? `${what} not accepted, and kept in this browser. ${refused[0].refusal}` : "";
  }
  const where = durable ? "kept in this browser" : "kept while this page stays open";
  const when = failure.signedOut ? "once you are signed in again" : "as soon as it answers";
  const kept = `${counted(waiting.length, "answer is", "answers are")} ${where}, and will be sent ${when}.`;
  return waiting.length ? `${failure.message} ${kept}` : failure.message;
}

function download(rows) {
  // An apostrophe keeps a spreadsheet from running a comment as a formula.
  const cell = (text) => `"${(text ?? "").replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const csv = rows.map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...csv], { type: "text/csv" }));
  element("a", { href, download: `unsaved-${page.base.slice(1)}.csv` }).click();
}
