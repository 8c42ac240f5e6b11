// Rows of the data, behind and against a rule.

const MOST_EXAMPLE_COLUMNS = 200;

// The attributes of `rule`, if there is one, come first and are tinted.
function exampleTable(rows, rule) {
  const roles = new Map();
  for (const { attribute } of rule?.premise ?? []) roles.set(attribute, "read");
  for (const { attribute } of rule?.conclusions ?? []) roles.set(attribute, "concluded");
  const shown = [...new Set([...roles.keys(), ...sample.columns])].slice(0, MOST_EXAMPLE_COLUMNS)
    .map((i) => ({ name: attributes[i].name, at: sample.columns.indexOf(i), role: roles.get(i) ?? (rule && "on-screen") }));
  const line = ({ name, values }) => make("tr", {}, rowHeading(name),
    shown.map(({ at, role }) => make("td", { class: role }, values[at] === null ? faint("?") : unbroken(values[at]))));
  return make("div", { class: "panel cases", tabindex: 0, role: "group", "aria-label": "Rows" },
    make("table", {},
      make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Row"),
        shown.map(({ name, role }) => make("th", { scope: "col", class: role }, unbroken(name))))),
      make("tbody", {}, rows.map((row) => line(examplesByRow.get(row))))));
}

function examplesOfRule(rule) {
  if (!sample) return hint("This report was made without rows of data.");
  const part = (rows, count, title) => count > 0 && [
    make("h3", {}, `${counted(count, "row")} ${title}`,
      rows.length < count && ` (${rows.length ? figure(rows.length) : "none"} shown)`),
    rows.length > 0 && exampleTable(rows, rule)];
  const silent = rule.covers - rule.correct - rule.wrong;
  return [part(rule.against, rule.wrong, "against"), part(rule.behind, rule.correct, "behind it"),
    !rule.covers && hint(`It applies to none of ${sampleName}.`),
    silent > 0 && hint(`In ${counted(silent, "more row")} the conclusion is unknown.`)];
}
