"use strict";
// Everything from the data reaches the page through textContent, so it stays text.
const byId = (id) => document.getElementById(id);
const [heading, ...sources] = JSON.parse(byId("data").textContent);
const notice = sources.pop();
const used = new Set(sources.flatMap((source) => source.cells.map((cell) => cell.condition)));
const columns = heading.columns.filter((column) => used.has(column));
for (const source of sources) {
  source.flags = [...new Set(source.cells.flatMap((cell) => cell.flags?.split(" ") ?? []))].sort();
}

let shown = [];
let viewed = null;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addRow(source, row) {
  const line = add(byId("sources"), "tr");
  const label = add(line, "th", { scope: "row", textContent: source.label });
  add(label, "div", { className: "category", textContent: source.category });
  for (const flag of source.flags) add(label, "span", { className: "flag", textContent: flag });
  const slots = new Map(columns.map((column) => [column, add(line, "td")]));
  source.cells.forEach((cell, index) => {
    const button = add(slots.get(cell.condition), "button", { onclick: () => view(row, index, false) });
    add(button, "img", { loading: "lazy", width: heading.width, height: heading.height, src: cell.filename,
                         alt: `${source.label}, ${cell.condition}` });
  });
}

// Rows are built as they scroll near, so that a set of any size opens at once.
const nearEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && addRows(),
                                         { root: document.querySelector("main"), rootMargin: "1500px 100000px" });
function addRows() {
  const first = byId("sources").children.length;
  shown.slice(first, first + 60).forEach((source, i) => addRow(source, first + i));
  nearEnd.disconnect();
  if (byId("sources").children.length < shown.length) nearEnd.observe(byId("more"));
}

function filter() {
  const [category, flag] = [byId("category"), byId("flag")];
  const hasFlag = (source) => (flag.value === "" ? source.flags.length === 0 : source.flags.includes(flag.value));
  shown = sources.filter((source) => (category.selectedIndex === 0 || source.category === category.value) &&
                                     (flag.selectedIndex === 0 || hasFlag(source)));
  const pictures = shown.reduce((sum, source) => sum + source.cells.length, 0);
  byId("count").textContent = `${shown.length} of ${sources.length} rows, ${pictures} pictures`;
  byId("sources").replaceChildren();
  addRows();
}

function view(row, index, asMask) {
  const source = shown[row];
  const cell = source?.cells[index];
  if (!cell) return;
  viewed = { row, index, asMask };
  const file = (asMask && cell.mask) || cell.filename;
  byId("picture").src = file;
  const facts = { photo: source.image_id, annotation: source.annotation_id, donor: cell.donor_image_id, flags: cell.flags };
  const known = Object.entries(facts).filter(([, value]) => value).map((fact) => fact.join(" "));
  byId("caption").textContent = [`${source.category}, ${cell.condition}: ${file}`, known.join(" · "), source.license].join("\n");
  if (!byId("viewer").open) byId("viewer").showModal();
}

function offer(select, fixed, values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  select.append(...fixed.map((text) => new Option(text, "")),
                ...[...counts.keys()].sort().map((value) => new Option(`${value} (${counts.get(value)})`, value)));
  select.onchange = filter;
}

byId("viewer").onclick = (event) => event.target.id !== "caption" && byId("viewer").close();
byId("viewer").onkeydown = (event) => {
  const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], m: [0, 0], M: [0, 0] }[event.key];
  if (!move) return;
  event.preventDefault();
  view(viewed.row + move[0], viewed.index + move[1], viewed.asMask !== (event.key.toLowerCase() === "m"));
};

document.title = byId("title").textContent = heading.title;
Object.assign(byId("notice"), { textContent: notice, hidden: !notice });
for (const column of ["", ...columns]) add(byId("columns"), "th", { scope: "col", textContent: column.replaceAll("_", "_\u200b") });
offer(byId("category"), ["all"], sources.map((source) => source.category));
offer(byId("flag"), ["any", "no flags"], sources.flatMap((source) => source.flags));
byId("size").oninput = () => document.documentElement.style.setProperty("--side", `${byId("size").value}px`);
byId("size").value = Math.min(256, Math.floor((innerWidth - 180) / columns.length) - 4);
byId("size").oninput();
filter();
