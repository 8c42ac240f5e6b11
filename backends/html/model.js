// The report's content, and the helpers that every part uses. Elements are only ever made by
// `make`, whose children are nodes or text: nothing from the data is parsed as markup.

const $ = (selector) => document.querySelector(selector);
const report = JSON.parse($("#content").textContent);
const { attributes, conditions } = report;
const examplesByRow = new Map(report.examples.map((example) => [example.row, example]));

const rules = report.rules.map(([name, kind, premise, conclusions, certainty, points, record], index) => {
  const [covers, correct, wrong, behind = [], against = []] = record;
  const stated = covers === null || correct === null ? null : covers - correct;
  return {
    index, name, kind, certainty, points, covers, correct, behind, against,
    wrong: wrong ?? stated,
    premise: premise.map((i) => conditions[i]),
    conclusions: conclusions.map((i) => conditions[i]),
    findings: [],
  };
});
const rulesByName = new Map(rules.map((rule) => [rule.name, rule]));
for (const survey of report.review.findings)
  for (const { rule, text } of survey.listed) rulesByName.get(rule)?.findings.push({ survey, text });

function fill(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}

const make = (tag, properties = {}, ...children) =>
  fill(document.createElement(tag), properties, children);

const numberFormat = new Intl.NumberFormat("en");
const figure = (number) => numberFormat.format(number);
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
// Rounded down, so that 100% means all.
const percent = (part, whole) => `${Math.floor((1000 * part) / whole) / 10}%`;
const badge = (tone, text, title) => make("span", { class: `badge ${tone}`, title }, text);
const largest = (items, size) => items.reduce((most, item) => Math.max(most, size(item)), 0);

// A table of examples, with the attributes of `rule`, if there is one, first and tinted.
function exampleTable(rows, rule) {
  const roles = new Map();
  for (const { attribute } of rule?.premise ?? []) roles.set(attribute, "read");
  for (const { attribute } of rule?.conclusions ?? []) roles.set(attribute, "concluded");
  const columns = [...new Set([...roles.keys(), ...attributes.keys()])].slice(0, 200);
  const line = ({ name, values }) =>
    make("tr", {}, make("th", { scope: "row" }, name),
      columns.map((i) => make("td", { class: roles.get(i) },
        values[i] ?? make("span", { class: "none" }, "?"))));
  return make("div", { class: "panel cases", tabindex: 0, role: "group", "aria-label": "Examples" },
    make("table", {},
      make("thead", {}, make("tr", {}, make("th", {}, "Example"),
        columns.map((i) => make("th", {}, attributes[i].name)))),
      make("tbody", {}, rows.map((row) => line(examplesByRow.get(row))))));
}
