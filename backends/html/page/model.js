// The report's content, as content.c wrote it, linked up.

const report = JSON.parse($("#content").textContent);
const { attributes, conditions, sample } = report;
const settings = new Map(report.settings);
const examplesByRow = new Map(report.examples.map((example) => [example.row, example]));

const largest = (items, size) => items.reduce((most, item) => Math.max(most, size(item)), 0);
const sum = (items, size = (item) => item) => items.reduce((total, item) => total + size(item), 0);

function getOrAdd(map, key, create) {
  if (!map.has(key)) map.set(key, create());
  return map.get(key);
}

const rules = report.rules.map(([name, kind, premise, conclusions, certainty, points, others, record, lift = null], index) => {
  const [covers, correct, wrong, behind = [], against = []] = record;
  const stated = covers === null || correct === null ? null : covers - correct;
  const chains = kind === "axiom" || kind === "exact";
  return {
    index, name, kind, certainty, points, others, covers, correct, behind, against, lift,
    wrong: wrong ?? stated,
    premise: premise.map((i) => conditions[i]),
    conclusions: conclusions.map((i) => conditions[i]),
    // Evidence and the rules of a list speak for one value of one goal.
    goal: chains ? null : attributes[conditions[conclusions[0]].attribute],
    value: chains ? null : conditions[conclusions[0]].values[0],
    findings: [],
  };
});
const rulesByName = new Map(rules.map((rule) => [rule.name, rule]));
const rulesBesideAxioms = rules.filter((rule) => rule.kind !== "axiom");
const hasAssociations = rules.some((rule) => rule.lift !== null);
const isPrior = (rule) => rule.kind === "evidence" && !rule.premise.length;

for (const attribute of attributes) Object.assign(attribute, { evidence: [], readers: [] });
for (const rule of rules) {
  if (rule.goal) rule.step = rule.goal.evidence.push(rule);
  for (const index of new Set(rule.premise.map(({ attribute }) => attribute))) attributes[index].readers.push(rule);
}
const derivedAttributes = attributes.filter(({ formula }) => formula);
const decidedGoals = attributes.filter((attribute) => attribute.evidence.length);

for (const survey of report.review.findings)
  for (const finding of survey.listed) {
    finding.survey = survey;
    finding.rules = finding.rules.map((name) => rulesByName.get(name));
    // A missed example is a fact about that example, and no fault of the rules that it met.
    if (survey.kind !== "unclassified") for (const rule of finding.rules) rule.findings.push(finding);
  }
