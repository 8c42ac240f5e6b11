// Making elements. Their children are nodes or text: nothing from the data is parsed as markup.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

// Children may be nested in arrays, and `false` or null leaves one out.
function fill(element, properties, ...children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const make = (tag, properties = {}, ...children) => fill(document.createElement(tag), properties, children);
const draw = (tag, properties = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

const badge = (tone, text) => make("span", { class: `badge ${tone}` }, text);
const hint = (...text) => make("p", { class: "hint" }, text);
const faint = (...text) => make("span", { class: "faint" }, text);
const aside = (...text) => make("small", {}, text);
const rowHeading = (...text) => make("th", { scope: "row" }, text);
const cell = (...content) => make("td", {}, content);
const numberCell = (...content) => make("td", { class: "number" }, content);

const meter = (share, label) => make("div", { class: "meter" },
  make("span", { class: "bar", "aria-hidden": true }, make("i", { style: `width: ${100 * share}%` })), label);

// The columns from `firstNumber` on hold numbers.
const table = (headings, rows, firstNumber = Infinity) => make("table", {},
  make("thead", {}, make("tr", {}, headings.map((heading, i) =>
    make("th", { scope: "col", class: i >= firstNumber ? "number" : undefined }, heading)))),
  make("tbody", {}, rows));

const definitions = (entries) => make("dl", { class: "panel terms" },
  entries.map(([term, text]) => make("div", {}, make("dt", {}, term), make("dd", {}, text))));

// What may have to be scrolled must be within the keyboard's reach.
const scroller = (label, ...content) =>
  make("div", { class: "panel scroll", tabindex: 0, role: "group", "aria-label": label }, content);

// The id is how Back and reload know to open it again.
const disclosure = (id, summary, open, ...content) =>
  make("details", { id, open: open ? "" : undefined }, make("summary", {}, summary), content);

// A section stays out of the page, and of its links, until it has something to show.
function showSection(id, ...content) {
  const section = $(`#${id}`), before = section.childElementCount;
  section.hidden = fill(section, {}, content).childElementCount === before;
  $(`nav [data-section=${id}]`).hidden = section.hidden;
}
