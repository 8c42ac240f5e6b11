// The rule list. Only one page of it is in the document, except while printing.

const PAGE_SIZE = 100;
const view = { page: 0, column: "name", direction: 1, selection: null, open: new Set(), matches: [] };
const mostCovered = largest(rules, (rule) => (rule.premise.length && rule.covers) || 0);
const phrase = (list) => list.map((condition) => condition.text).join(" and ");
const collator = new Intl.Collator("en", { numeric: true });

// `first` is the direction of the first click.
const columns = {
  name: { label: "Rule", first: 1, key: (rule) => rule.index + (rule.kind === "axiom") * rules.length },
  premise: { label: "If", first: 1, key: (rule) => rule.premise.length },
  conclusion: { label: "Then", first: 1, key: (rule) => (rule.then ??= phrase(rule.conclusions)) },
  covers: { label: "Covers", first: -1, key: (rule) => rule.covers ?? -1 },
  against: { label: "Against", first: -1, key: (rule) => rule.wrong ?? -1 },
  certainty: { label: "Certainty", first: -1, key: (rule) => rule.certainty },
};

const kinds = [
  ["All rules", () => true],
  ["Axioms", (rule) => rule.kind === "axiom"],
  ["Exact rules", (rule) => rule.kind === "exact"],
  ["Evidence rules", (rule) => rule.kind === "evidence"],
  ["Rules of a list", (rule) => rule.kind === "list"],
  ["With findings", (rule) => rule.findings.length],
  ["With examples against", (rule) => rule.wrong],
].filter(([, selects], i) => !i || rules.some(selects));

const searchable = (text) => text.normalize("NFC").toLowerCase();

// Each word must occur; `a = b` counts as one word, so that both sides are of one condition.
function searchTerms(query) {
  const joined = searchable(query).replace(/\s*(!=|<=|>=|=|<|>)\s*/g, "\0$1\0");
  return joined.split(/\s+/).map((term) => term.replaceAll("\0", " ").trim()).filter(Boolean);
}

function matchesSearch(rule, terms) {
  rule.text ??= searchable(`${rule.name}: ${rule.conclusions.length ? "if" : "never"} ` +
    `${phrase(rule.premise)} then ${phrase(rule.conclusions)}`);
  return terms.every((term) => rule.text.includes(term));
}

function findMatches() {
  const terms = searchTerms($("#search").value), [, isOfKind] = kinds[$("#kind").selectedIndex];
  const { key } = columns[view.column];
  const compare = view.column === "conclusion" ? collator.compare : (a, b) => a - b;
  view.matches = rules
    .filter((rule) => isOfKind(rule) && (view.selection?.selects(rule) ?? true) &&
      (!terms.length || matchesSearch(rule, terms)))
    .sort((a, b) => view.direction * compare(key(a), key(b)));
  view.page = 0;
  showPage();
}

const word = (text) => make("span", { class: "word" }, text);

const conditionList = (list, otherwise) => !list.length ? word(otherwise) :
  list.map(({ text }, i) => [i > 0 && word(" and "), make("span", { class: "condition" }, text)]);

const meter = (share, label) => make("div", { class: "meter" },
  make("span", { class: "bar", "aria-hidden": true }, make("i", { style: `width: ${100 * share}%` })),
  label);

function sampleOf(rule, rows, count, title) {
  if (!count) return [];
  const shown = rows.length < count ? ` (${rows.length ? figure(rows.length) : "none"} shown)` : "";
  return [make("h3", {}, `${counted(count, "example")} ${title}${shown}`),
    rows.length > 0 && exampleTable(rows, rule)];
}

function detailRow(rule) {
  const silent = rule.covers - rule.correct - rule.wrong;
  const remark = !report.exampleCount ? "This report was made without examples." :
    !rule.covers ? "No example meets the premise." :
    silent > 0 && `In ${counted(silent, "more example")} the conclusion is unknown.`;
  return make("tr", { class: "detail" }, make("td", { colspan: Object.keys(columns).length },
    rule.findings.map(({ survey, text }) => make("p", {}, badge(toneOf(survey), survey.title), " ", text)),
    report.exampleCount > 0 && [
      ...sampleOf(rule, rule.against, rule.wrong, "against"),
      ...sampleOf(rule, rule.behind, rule.correct, "behind it")],
    remark && make("p", { class: "none" }, remark)));
}

function toggleRule(rule, row) {
  const opening = !view.open.delete(rule);
  row.querySelector("button").setAttribute("aria-expanded", opening);
  if (!opening) return row.nextSibling.remove();
  view.open.add(rule);
  row.after(detailRow(rule));
}

function ruleRows(rule) {
  const tone = rule.findings.some(({ survey }) => toneOf(survey) === "bad") ? "bad" : "warn";
  const open = view.open.has(rule), isPrior = rule.kind === "evidence" && !rule.premise.length;
  const row = make("tr", {
    class: "rule",
    // Dragging over a row selects its text; it should not open it too.
    onclick: (event) => (!event.detail || getSelection().isCollapsed) && toggleRule(rule, row),
  },
    make("th", { scope: "row" },
      make("button", { type: "button", class: "link", "aria-expanded": open }, rule.name),
      rule.findings.length > 0 && [" ", badge(tone, "!", rule.findings.map(({ text }) => text).join("\n"))]),
    make("td", {}, conditionList(rule.premise, isPrior ? "always (a prior)" : rule.kind === "list" ? "otherwise" : "always")),
    make("td", { class: "then" }, conditionList(rule.conclusions, "never")),
    make("td", { class: "coverage" },
      rule.covers !== null && meter(Math.min(1, rule.covers / (mostCovered || 1)), figure(rule.covers))),
    make("td", { class: rule.wrong && !isPrior ? "wrong" : "none" }, rule.wrong !== null && figure(rule.wrong)),
    make("td", { class: "certainty" },
      meter(rule.certainty, rule.points ? counted(rule.points, "point") :
        rule.kind === "evidence" || rule.kind === "list" ? String(rule.certainty) : word(rule.kind))));
  return open ? [row, detailRow(rule)] : [row];
}

function showRows(shown) {
  const body = fill(make("tbody"), {}, shown.map(ruleRows));
  if (!shown.length)
    body.append(make("tr", {}, make("td", { colspan: Object.keys(columns).length, class: "none" },
      "No rule matches.")));
  $("#rule-table").tBodies[0].replaceWith(body);
}

function showPage() {
  const { matches, page, selection } = view;
  const pages = Math.ceil(matches.length / PAGE_SIZE);
  showRows(matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
  $("#matches").value = matches.length === rules.length ? `${figure(rules.length)} in all` :
    `${figure(matches.length)} of ${figure(rules.length)}`;
  $("#clear").hidden = !selection;
  $("#clear").textContent = selection ? `Rules ${selection.title} ×` : "";
  $("#pager").hidden = pages < 2;
  $("#page").value = `Page ${figure(page + 1)} of ${figure(pages)}`;
  $("#previous").disabled = page === 0;
  $("#next").disabled = page + 1 >= pages;
  for (const [name, { header }] of Object.entries(columns))
    header.setAttribute("aria-sort",
      name !== view.column ? "none" : view.direction > 0 ? "ascending" : "descending");
}

function focusFirstRule() {
  $("#rules").scrollIntoView();
  $("tr.rule button")?.focus({ preventScroll: true });
}

// Lists just the rules that another part of the page points to.
function showRules(title, selects) {
  view.selection = { title, selects };
  $("#search").value = "";
  $("#kind").selectedIndex = 0;
  findMatches();
  focusFirstRule();
}

function sortBy(name) {
  view.direction = view.column === name ? -view.direction : columns[name].first;
  view.column = name;
  findMatches();
}

function turnPage(step) {
  view.page += step;
  showPage();
  focusFirstRule();
}

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [$("#search"), ...document.querySelectorAll("tr.rule button")];
  const place = stops.indexOf(event.target), step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const target = event.key === "/" && place !== 0 ? stops[0] : place >= 0 && stops[place + step];
  if (!target) return;
  event.preventDefault();
  target.focus();
}

function showRuleList() {
  for (const [name, column] of Object.entries(columns))
    $("#rule-table thead tr").append((column.header = make("th", { scope: "col", class: `by-${name}` },
      make("button", { type: "button", onclick: () => sortBy(name) }, column.label))));
  fill($("#kind"), { onchange: findMatches }, kinds.map(([label]) => make("option", {}, label)));
  $("#search").addEventListener("input", findMatches);
  $("#clear").addEventListener("click", () => {
    view.selection = null;
    findMatches();
    $("#search").focus();
  });
  $("#previous").addEventListener("click", () => turnPage(-1));
  $("#next").addEventListener("click", () => turnPage(1));
  addEventListener("keydown", handleKey);
  addEventListener("beforeprint", () => showRows(view.matches));
  addEventListener("afterprint", showPage);
  findMatches();
}
