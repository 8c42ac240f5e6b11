// The findings of `check`.

const MOST_OPEN_FINDINGS = 10, MOST_RULE_LINKS = 20;

const claimAtStake = {
  dead: "minimal", redundant_rules: "minimal", redundant_conditions: "minimal",
  shadowed: "minimal", cycles: "acyclic", missing: "complete", conflicts: "consistent", reversals: "monotone",
};

const surveyMeanings = {
  refuted: "A row contradicts a rule that allows no exception.",
  dead: "No case can make these rules apply.",
  shadowed: "Earlier steps of the list take every case to which these would apply.",
  redundant_rules: "Other rules already say the same.",
  redundant_conditions: "The rule would do as well without the condition.",
  cycles: "An attribute depends on itself through these rules.",
  conflicts: "Both rules apply to the case given as witness, and they disagree.",
  reversals: "The probability can move against the direction that was promised.",
  stale: "The counts in the rule file are not those of these rows: the rule was edited, or counted on other rows.",
  missing: "The rows show a regularity that the rules do not state.",
  unclassified: "With the true answer hidden, the rules give another one, or none.",
};

// Bad if findings of this kind make `check` fail.
function toneOf({ kind }) {
  const broken = ({ name, claimed, verdict }) => name === claimAtStake[kind] && claimed && verdict === "fails";
  return kind === "refuted" || report.review.properties.some(broken) ? "bad" : "warn";
}

// Each rule is a link where the text names it. Those that the text only counts follow it.
function findingText({ text, rules: concerned, address }) {
  const unnamed = new Set(concerned);
  const words = inWords(text, (word) => {
    const [, name, mark] = word.match(/^(.+?)([,:;]?)$/s), rule = rulesByName.get(unquoted(name));
    return unnamed.delete(rule) ? [ruleLink(rule, name), mark] : unbroken(word);
  });
  return [words, " ", make("span", { class: "links on-screen" },
    [...unnamed].slice(0, MOST_RULE_LINKS).map((rule) => [ruleLink(rule), " "]),
    address && make("a", { href: address }, concerned.length > 2 ? `Show all ${figure(concerned.length)}` : "Show both"))];
}

function findingItem(finding, id) {
  if (finding.rules.length > 1) finding.address = addSelection(id, `in the finding “${finding.text}”`, finding.rules);
  const toggleValues = ({ currentTarget }) => {
    const shown = item.querySelector(".cases");
    currentTarget.setAttribute("aria-expanded", !shown);
    if (shown) shown.remove();
    else item.append(exampleTable([finding.example]));
  };
  const item = make("li", {}, findingText(finding), " ",
    examplesByRow.has(finding.example) &&
      make("button", { type: "button", class: "link on-screen", "aria-expanded": false, onclick: toggleValues }, "Values"));
  return item;
}

function surveyBlock(survey) {
  const { kind, title, count, search, remark, listed } = survey;
  const state = search === "skipped" ? badge("", "not checked") :
    count ? badge(toneOf(survey), search === "cut" ? `at least ${figure(count)}` : figure(count)) :
    search === "cut" ? badge("", "none found") : badge("good", "none");
  const heading = [make("span", { class: "name" }, title), " ", state, " ",
    remark && faint(search === "cut" ? `the search was cut: ${remark}` : remark)];
  if (!count) return make("div", { class: "survey" }, heading);
  return make("div", { class: "survey" }, disclosure(`survey-${kind}`, heading, count <= MOST_OPEN_FINDINGS,
    surveyMeanings[kind] && hint(surveyMeanings[kind]),
    make("ul", { tabindex: 0, "aria-label": title },
      listed.map((finding, i) => findingItem(finding, `${kind}-${i + 1}`)),
      count > listed.length && make("li", {}, faint(`and ${figure(count - listed.length)} more`)))));
}

function showFindings() {
  showSection("findings",
    hint("What an automatic check of the rules found, by logic", sample ? ` and on ${sampleName}.` : " alone."),
    make("div", { class: "panel" }, report.review.findings.map(surveyBlock)));
}
