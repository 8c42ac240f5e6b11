// The table of rules. Only one page of it is in the document, except while printing.

const PAGE_SIZE = 100;
const mostCovered = largest(rules, (rule) => (rule.premise.length && rule.covers) || 0);
const collator = new Intl.Collator("en", { numeric: true });
const shareRight = (rule) =>
  rule.correct !== null && !isPrior(rule) && rule.correct + rule.wrong > 0 ? rule.correct / (rule.correct + rule.wrong) : null;
let matchingRules = [];

// `first` is the direction of the first click.
const ruleColumns = new Map([
  ["name", { label: "Rule", first: 1, key: (rule) => rule.index + (rule.kind === "axiom") * rules.length }],
  ["premise", { label: "If", first: 1, key: (rule) => rule.premise.length }],
  ["conclusion", { label: "Then", first: 1, key: (rule) => (rule.then ??= rule.conclusions.map(({ text }) => text).join()) }],
  ["strength", { label: "Strength", first: -1, key: (rule) => rule.certainty }],
  ["covers", { label: "Covers", first: -1, key: (rule) => rule.covers ?? -1 }],
  ["right", { label: "Right", first: 1, key: (rule) => shareRight(rule) ?? 2 }],
  ...(hasAssociations ? [["lift", { label: "Lift", first: -1, key: (rule) => rule.lift ?? -1 }]] : []),
]);

// In the address, "-covers" is descending.
function currentOrder() {
  const name = place.sort.replace(/^-/, "");
  return ruleColumns.has(name) ? [name, name === place.sort ? 1 : -1] : ["name", 1];
}

// What the rule says, for someone who has read nothing else.
function meaningOf(rule) {
  const { goal } = rule;
  if (!rule.conclusions.length) return "No case should meet all these conditions. One that does is reported as a conflict.";
  if (rule.kind === "axiom") return "Given as a fact, not learned. It allows no exception.";
  if (!goal) return "Whenever its conditions hold, so does its conclusion. It allows no exception.";
  const value = label(goal.values[rule.value]);
  if (rule.kind === "list")
    return [`Step ${rule.step} of the list. If no earlier step applies and this one does, the answer is `, value,
      `, with a probability of ${percent(rule.certainty)}.`];
  if (rule.lift !== null)
    return [`Where its conditions held in the rows that it was learned from, so did `, conditionList(rule.conclusions),
      ` in ${percent(rule.certainty)}. That shows what goes together, not what causes what.`];
  const when = isPrior(rule) ? "Before anything is known of a case, it " : "When its conditions hold, it ";
  if (!goal.calibrated) return [when, `adds support of ${rule.certainty} for `, value, ". That is a weight, not a probability."];
  if (rule.certainty === 1) return [when, "makes ", value, " all but certain."];
  return [when, `multiplies the odds of `, value, ` by ${factorFormat.format(oddsFactor(rule))}. Other rules may outweigh it.`];
}

const detailRow = (rule) => make("tr", { class: "detail" }, make("td", { colspan: ruleColumns.size },
  make("p", {}, meaningOf(rule), " ", make("a", { class: "on-screen", href: addressOf({ rule: rule.name }) }, "Link to this rule")),
  rule.findings.map((finding) =>
    make("p", {}, badge(toneOf(finding.survey), finding.survey.title), " ", findingText(finding))),
  examplesOfRule(rule)));

function toggleRule(rule, row) {
  const opening = !place.open.delete(rule.name);
  row.querySelector("button").setAttribute("aria-expanded", opening);
  if (opening) {
    place.open.add(rule.name);
    row.after(detailRow(rule));
  } else {
    row.nextSibling.remove();
  }
  place.rule = opening ? rule.name : "";
  savePlace();
}

function premiseOf(rule) {
  if (rule.kind === "list" && !rule.premise.length) return faint("otherwise");
  if (rule.kind === "list") return [rule.step > 1 && faint("else if "), conditionList(rule.premise)];
  if (isPrior(rule)) return faint("starting point, for every case");
  return rule.premise.length ? conditionList(rule.premise) : faint("always");
}

const conclusionOf = (rule) => !rule.conclusions.length ? make("b", {}, "must never happen") :
  [rule.kind === "evidence" && faint(isPrior(rule) ? "leans to " : rule.lift === null ? "favours " : "often "), conditionList(rule.conclusions)];

// Evidence is to be judged against how common its class is anyway.
function rightOf(rule) {
  const share = shareRight(rule), usual = rule.goal && classShare(rule.goal, rule.value);
  return share !== null && [meter(share, percent(share)),
    rule.goal ? usual > 0 && aside(`all rows: ${percent(usual)}`) :
      rule.wrong > 0 && make("small", { class: "wrong" }, `${figure(rule.wrong)} against`)];
}

function ruleRows(rule) {
  const tone = rule.findings.some(({ survey }) => toneOf(survey) === "bad") ? "bad" : "warn";
  const open = place.open.has(rule.name);
  const column = (name, content, label = ruleColumns.get(name).label) => make("td", { class: name, "data-label": label }, content);
  const startsWithIf = rule.premise.length > 0 && !(rule.kind === "list" && rule.step > 1);
  const row = make("tr", {
    class: rule.name === place.rule ? "rule addressed" : "rule",
    // Dragging over a row selects its text; it should not open it too.
    onclick: (event) => (!event.detail || getSelection().isCollapsed) && toggleRule(rule, row),
  },
    rowHeading(make("button", { type: "button", class: "link", "aria-expanded": open }, unbroken(rule.name)),
      rule.kind === "list" && aside(`step ${rule.step}`),
      rule.findings.length > 0 && [" ", badge(tone, counted(rule.findings.length, "finding"))]),
    column("premise", premiseOf(rule), startsWithIf ? "If" : ""),
    column("conclusion", conclusionOf(rule)),
    column("strength", strengthOf(rule)),
    column("covers", rule.covers !== null && !isPrior(rule) && meter(Math.min(1, rule.covers / (mostCovered || 1)), figure(rule.covers))),
    column("right", rightOf(rule)),
    hasAssociations && column("lift", rule.lift !== null && `×${factorFormat.format(rule.lift)}`));
  return open ? [row, detailRow(rule)] : [row];
}

function showRows(shown) {
  $("#rule-table").tBodies[0].replaceWith(make("tbody", {}, shown.length ? shown.map(ruleRows) :
    make("tr", {}, make("td", { colspan: ruleColumns.size }, faint(rules.length ? "No rule matches." : "There are no rules.")))));
}

const pageCount = () => Math.max(1, Math.ceil(matchingRules.length / PAGE_SIZE));
const pageNumber = () => Math.min(Math.max(1, parseInt(place.page) || 1), pageCount());

function showPage() {
  const page = pageNumber();
  showRows(matchingRules.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE));
  $("#pager").hidden = pageCount() < 2;
  $("#page").textContent = `Page ${figure(page)} of ${figure(pageCount())}`;
  $("#previous").disabled = page === 1;
  $("#next").disabled = page === pageCount();
}

// On `arriving` at a rule's address, nothing may hide the rule.
function showRules(arriving) {
  const sought = arriving && rulesByName.get(place.rule);
  matchingRules = filterRules();
  if (sought && !matchingRules.includes(sought)) {
    Object.assign(place, { search: "", kind: "", only: "" });
    matchingRules = filterRules();
  }
  const [sorted, direction] = currentOrder(), { key } = ruleColumns.get(sorted);
  const compare = sorted === "conclusion" ? collator.compare : (a, b) => a - b;
  matchingRules.sort((a, b) => direction * compare(key(a), key(b)));
  if (sought) {
    const page = 1 + Math.floor(matchingRules.indexOf(sought) / PAGE_SIZE);
    place.page = page > 1 ? page : "";
  }
  for (const [name, { header }] of ruleColumns)
    header.setAttribute("aria-sort", name !== sorted ? "none" : direction > 0 ? "ascending" : "descending");
  showPage();
}

function sortBy(name) {
  const [sorted, direction] = currentOrder();
  refinePlace({ sort: (sorted === name ? -direction : ruleColumns.get(name).first) > 0 ? name : `-${name}` });
}

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [$("#search"), ...$$("tr.rule button")];
  const at = stops.indexOf(event.target), step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const target = event.key === "/" && at !== 0 ? stops[0] : at >= 0 && stops[at + step];
  if (!target) return;
  event.preventDefault();
  target.focus();
}

function prepareRuleTable() {
  for (const [name, column] of ruleColumns)
    $("#rule-table thead tr").append((column.header = make("th", { scope: "col", class: `by-${name}` },
      make("button", { type: "button", class: "on-screen", onclick: () => sortBy(name) }, column.label),
      // A button would be missing from the headings that a printout repeats.
      make("span", { class: "on-paper" }, column.label))));
  $("#counts").append(sample ? `Covers and Right are counted on ${sampleName}${sample.weighted ? ", each row once, whatever its weight" : ""}.` :
    rules.some((rule) => rule.covers !== null) ?
      "Covers and Right are as the rule file states them. This report has no rows to check them on." : "");
  const turn = (step) => () => goTo(addressOf({ ...place, section: "rules", rule: "", page: pageNumber() + step }));
  $("#previous").addEventListener("click", turn(-1));
  $("#next").addEventListener("click", turn(1));
  addEventListener("keydown", handleKey);
  addEventListener("beforeprint", () => showRows(matchingRules));
  addEventListener("afterprint", showPage);
  listenToFilters();
}
