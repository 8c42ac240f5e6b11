// The findings of `check`, and how the examples fare.

const MOST_MATRIX_VALUES = 40, MOST_CONFUSIONS = 50, MOST_OPEN_FINDINGS = 10;

const claimAtStake = {
  dead: "minimal", redundant_rules: "minimal", redundant_conditions: "minimal",
  cycles: "acyclic", missing: "complete",
};

// Bad if findings of this kind make `check` fail.
function toneOf({ kind }) {
  const broken = ({ name, claimed, verdict }) =>
    name === claimAtStake[kind] && claimed && verdict === "fails";
  return kind === "refuted" || report.review.properties.some(broken) ? "bad" : "warn";
}

function findingItem({ text, rule: name, example }) {
  const rule = rulesByName.get(name);
  const link = (label, onclick) =>
    make("button", { type: "button", class: "link on-screen", onclick }, label);
  const showRule = () => {
    view.open.add(rule);
    showRules(`named ${rule.name}`, (each) => each === rule);
  };
  const toggleValues = () => {
    const table = item.querySelector(".cases");
    if (table) table.remove();
    else item.append(exampleTable([example]));
  };
  const item = make("li", {}, text, " ",
    rule ? link("Show rule", showRule) : examplesByRow.has(example) && link("Values", toggleValues));
  return item;
}

function surveyBlock(survey) {
  const { title, count, search, remark, listed } = survey;
  const state = search === "skipped" ? badge("", "not checked") :
    count ? badge(toneOf(survey), search === "cut" ? `at least ${figure(count)}` : figure(count)) :
    search === "cut" ? badge("", "none found") : badge("good", "none");
  const heading = [make("span", { class: "name" }, title), state,
    remark && make("span", { class: "hint" }, search === "cut" ? `the search was cut: ${remark}` : remark)];
  if (!count) return make("div", { class: "survey" }, make("div", {}, heading));
  return make("details", { class: "survey", open: count <= MOST_OPEN_FINDINGS ? "" : undefined },
    make("summary", {}, heading),
    make("ul", {}, listed.map(findingItem),
      count > listed.length && make("li", { class: "none" }, `and ${figure(count - listed.length)} more`)));
}

const headings = (labels, properties = {}) =>
  labels.map((label) => make("th", { scope: "col", ...properties }, make("span", {}, label)));

function confusionGrid({ values, cells, unanswered }) {
  const answers = unanswered ? [...values, "no answer"] : values;
  const counts = values.map(() => answers.map(() => 0));
  for (const [given, answer, count] of cells) if (answer < answers.length) counts[given][answer] = count;
  const line = (row, given) => {
    const total = row.reduce((sum, count) => sum + count, 0);
    const cell = (count, answer) => !count ? make("td", { class: "none" }, "·") : make("td", {
      class: answer === given ? "hit" : "miss", style: `--heat: ${12 + (28 * count) / total}%`,
      title: `${values[given]}: answered ${answers[answer]}`,
    }, figure(count));
    return make("tr", {}, make("th", { scope: "row" }, values[given]), row.map(cell),
      make("td", {}, total > 0 && percent(row[given], total)));
  };
  return make("table", {},
    make("thead", {}, make("tr", {}, headings(["given ↓  answered →"]),
      headings(answers, { class: answers.length > 7 ? "upright" : undefined }), headings(["right"]))),
    make("tbody", {}, counts.map(line)));
}

// A grid would be too large, so only the commonest mistakes are listed.
function confusionList({ values, cells }) {
  const worst = cells.filter(([given, answer]) => given !== answer).sort((a, b) => b[2] - a[2]);
  const line = ([given, answer, count]) => make("tr", {},
    [values[given], values[answer] ?? "no answer", figure(count)].map((text) => make("td", {}, text)));
  return make("table", {},
    make("thead", {}, make("tr", {}, headings(["given", "commonest wrong answers", "examples"]))),
    make("tbody", {}, worst.slice(0, MOST_CONFUSIONS).map(line)));
}

function scoreBlock(score) {
  const { attribute, correct, wrong, unanswered, values } = score;
  const table = values.length <= MOST_MATRIX_VALUES ? confusionGrid : confusionList;
  return make("div", {},
    make("h3", {}, `Confusion matrix for ${attributes[attribute].name}`),
    make("p", { class: "hint" }, `${figure(correct)} right, ${figure(wrong)} wrong and ` +
      `${figure(unanswered)} unanswered, with the goals hidden from the engine.`),
    values.length > 0 && make("div", { class: "panel scroll matrix" }, table(score)));
}

function showReview() {
  const isUnclassified = ({ kind }) => kind === "unclassified";
  const { findings } = report.review;
  fill($("#surveys"), {}, findings.filter((survey) => !isUnclassified(survey)).map(surveyBlock));
  const unclassified = surveyBlock(findings.find(isUnclassified));
  unclassified.classList.add("panel");
  fill($("#examples"), {}, report.exampleCount ? [report.scores.map(scoreBlock), unclassified] :
    [make("p", { class: "hint" }, "This report was made without examples; --examples TABLE adds them.")]);

  const closed = [];
  addEventListener("beforeprint", () => {
    closed.push(...document.querySelectorAll("details:not([open])"));
    for (const details of closed) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of closed.splice(0)) details.open = false;
  });
}
