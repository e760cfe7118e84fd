// The query page. Whatever comes from the store is set as text, never as markup.

const ROWS_SHOWN = 1000;
const CHARACTERS_SHOWN = 200000;
const SLOT = /VALUES \?(\w+) \{ UNDEF \}/g;

const byId = (id) => document.getElementById(id);
const prefixes = Object.entries(JSON.parse(byId("form").dataset.prefixes));
let running = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showParameters() {
  const typed = new Map([...byId("parameters").querySelectorAll("input")].map((input) => [input.id, input.value]));
  const names = new Set([...byId("text").value.matchAll(SLOT)].map((slot) => slot[1]));
  const fields = [...names].map((name) => {
    const id = `parameter-${name}`;
    return element("label", {}, name, element("input", { id, value: typed.get(id) ?? "", placeholder: "optional" }));
  });
  byId("parameters").replaceChildren(...fields);
}

// As on the command line, a value is text, and also an IRI if it looks like one.
function terms(value) {
  const [prefix, namespace] = prefixes.find(([name]) => value.startsWith(`${name}:`)) ?? [];
  const iri = prefix ? namespace + value.slice(prefix.length + 1) : value.replace(/^<(.*)>$/, "$1");
  const isIri = /^(\w+:\/\/|urn:)[^\s<>"{}|^`\\]+$/.test(iri);
  return (isIri ? `<${iri}> ` : "") + JSON.stringify(value);
}

function boundQuery() {
  return byId("text").value.replace(SLOT, (slot, name) => {
    const value = byId(`parameter-${name}`)?.value.trim();
    return value ? `VALUES ?${name} { ${terms(value)} }` : slot;
  });
}

function plain(term) {
  if (term?.type === "triple") return `<<( ${Object.values(term.value).map(plain).join(" ")} )>>`;
  return term?.type === "bnode" ? `_:${term.value}` : (term?.value ?? "");
}

function cell(term) {
  if (term?.type !== "uri") {
    return element("td", {}, plain(term), term?.["xml:lang"] ? element("small", {}, term["xml:lang"]) : "");
  }
  const [prefix, namespace] = prefixes.find(([, start]) => term.value.startsWith(start)) ?? [];
  const text = prefix ? `${prefix}:${term.value.slice(namespace.length)}` : term.value;
  const followable = /^https?:\/\//.test(term.value);
  return element("td", {}, followable ? element("a", { href: term.value, rel: "noreferrer" }, text) : text);
}

// A spreadsheet would run text that opens like a formula.
function csv(rows) {
  const safe = (text) => (/^\s*[=+\-@]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text);
  return "\ufeff" + rows.map((row) => row.map((text) => `"${safe(text).replaceAll('"', '""')}"`).join(",") + "\r\n").join("");
}

function offer(label, name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  byId("downloads").append(element("a", { className: "button", href, download: name }, label));
}

function show(outcome, answer) {
  byId("outcome").textContent = outcome;
  byId("answer").replaceChildren(answer ?? "");
  byId("answer").hidden = !answer;
}

function showResults(text) {
  const { head, results, boolean } = JSON.parse(text);
  if (!results) return show(boolean ? "Yes." : "No.");
  const rows = results.bindings.map((row) => head.vars.map((name) => (Object.hasOwn(row, name) ? row[name] : null)));
  const header = element("tr", {}, ...head.vars.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.slice(0, ROWS_SHOWN).map((row) => element("tr", {}, ...row.map(cell)));
  const count = `${rows.length.toLocaleString("en")} ${rows.length === 1 ? "row" : "rows"}.`;
  const cut = rows.length > ROWS_SHOWN ? ` The first ${ROWS_SHOWN.toLocaleString("en")} are shown; a download has all.` : "";
  show(count + cut, element("table", {}, element("thead", {}, header), element("tbody", {}, ...body)));
  offer("Save CSV", "answer.csv", csv([head.vars, ...rows.map((row) => row.map(plain))]));
  offer("Save JSON", "answer.json", text);
}

function showGraph(text) {
  const cut = text.length > CHARACTERS_SHOWN ? " Its beginning is shown; the download has all." : "";
  show(`A graph, in Turtle.${cut}`, element("pre", {}, text.slice(0, CHARACTERS_SHOWN)));
  offer("Save Turtle", "answer.ttl", text);
}

function fail(message) {
  show("");
  byId("error").textContent = message.charAt(0).toUpperCase() + message.slice(1);
  byId("error").hidden = false;
}

async function ask(signal) {
  const response = await fetch("/sparql", {
    method: "POST",
    headers: { "Content-Type": "application/sparql-query", Accept: "application/sparql-results+json, text/turtle" },
    body: boundQuery(),
    signal,
  });
  const text = await response.text();
  if (!response.ok) fail(text);
  else if (response.headers.get("Content-Type").includes("json")) showResults(text);
  else showGraph(text);
}

async function run(event) {
  event.preventDefault();
  if (running) return;
  running = new AbortController();
  for (const link of byId("downloads").children) URL.revokeObjectURL(link.href);
  byId("downloads").replaceChildren();
  byId("error").hidden = true;
  byId("stop").hidden = false;
  show("Running…");
  try {
    await ask(running.signal);
  } catch {
    if (running.signal.aborted) show("Stopped.");
    else fail("No answer came. Check that the service is running.");
  }
  running = null;
  byId("stop").hidden = true;
}

byId("form").addEventListener("submit", run);
byId("form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run(event);
});
byId("stop").addEventListener("click", () => running?.abort());
byId("text").addEventListener("input", showParameters);
byId("stock").addEventListener("change", ({ target }) => {
  byId("text").value = target.selectedOptions[0].dataset.text ?? byId("text").defaultValue;
  showParameters();
});
