// How to read the rules, in plain words. An entry is there only if this system needs it.

const MOST_COSTS = 4;
const goalsThat = (test) => listOf(decidedGoals.filter(test).map(({ name }) => name));
const strongest = (some) => some.reduce((best, rule) => (best && best.certainty >= rule.certainty ? best : rule), null);
const isEvidenceFor = (goal) => goal.evidence[0].kind === "evidence";

function explainOdds() {
  const isOfOdds = (goal) => goal.calibrated && !goal.oddsPerPoint;
  const goal = decidedGoals.find(isOfOdds);
  if (!goal) return null;
  const rule = strongest(goal.evidence.filter((each) => each.premise.length && each.certainty < 1));
  const factor = rule && oddsFactor(rule);
  return [`All the rules on ${goalsThat(isOfOdds)} that apply to a case count together. Each multiplies the odds of the `,
    "answer that it favours, and the final odds give each answer's probability. ",
    rule && ["The strongest, ", ruleLink(rule), `, multiplies the odds of `, label(goal.values[rule.value]),
      ` by ${factorFormat.format(factor)}: a chance of 10% (odds of 1 to 9) would become ${percent(factor / (factor + 9))}. `],
    "The rule file writes a factor as a “certainty”: 0.5 doubles the odds, and 0.9 multiplies them by ten. ",
    "That number is not how often the rule is right."];
}

function explainPriors() {
  const priors = rules.filter(isPrior);
  if (!priors.length) return null;
  const { goal } = priors[0], odds = (goal.costs ?? goal.values).map(() => 1); // groups have no costs, and no odds
  for (const prior of priors) if (prior.goal === goal) odds[prior.value] *= oddsFactor(prior);
  const total = sum(odds), likeliest = odds.indexOf(largest(odds, (each) => each));
  return ["A rule without conditions, also called a prior, sets where every case starts. It says nothing about any one case. ",
    goal.calibrated && Number.isFinite(total) &&
      ["When no other rule applies, ", label(goal.values[likeliest]), ` has a probability of ${percent(odds[likeliest] / total)}.`]];
}

function explainCosts(goal) {
  const { values, costs } = goal, cheapest = Math.min(...costs);
  const dear = [...costs.keys()].filter((i) => costs[i] > cheapest).sort((a, b) => costs[b] - costs[a]);
  return [`For ${goal.name}, missing `,
    dear.slice(0, MOST_COSTS).map((i, n) => [n > 0 && ", missing ", label(values[i]), ` is taken to be ${factorFormat.format(costs[i] / cheapest)} times as bad`]),
    " as missing ", label(values[costs.indexOf(cheapest)]), dear.length > MOST_COSTS && " (the other costs are under Definition)",
    goal.calibrated ? ". The probabilities stay as they are, but the answer need not be the likeliest one. " :
      ". The answers of the list were chosen with that in mind. ",
    goal.calibrated && costs.length === 2 &&
      ["The answer is ", label(values[dear[0]]), ` once that has a probability above ${percent(cheapest / sum(costs))}. `]];
}

const isWeighed = (goal) => isEvidenceFor(goal) && !goal.calibrated && goal.evidence.some((rule) => rule.lift === null);

const guideEntries = [
  ["Association", () => hasAssociations &&
    ["A rule with exceptions, which says what tends to go together. Its confidence is the share of the rows that it covers in which its conclusion is true. ",
      "On a case, each rule that applies removes that share of the doubt left, and a suggested value is then read by other rules as a fact."]],
  ["Lift", () => hasAssociations &&
    "How many times as common the conclusion is among the rows that a rule covers as among all rows. At 1 the conditions tell nothing."],
  ["Odds", explainOdds],
  ["Points", () => decidedGoals.filter((goal) => goal.oddsPerPoint).map((goal) =>
    `The points of all the rules on ${goal.name} that apply to a case are added up. Each point multiplies the odds of its answer by ${goal.oddsPerPoint}. `)],
  ["List", () => goalsThat((goal) => !isEvidenceFor(goal)) &&
    `The rules on ${goalsThat((goal) => !isEvidenceFor(goal))} are read in order. The first that applies gives the answer and its probability, and the rest are ignored.`],
  ["Certainty", () => goalsThat(isWeighed) &&
    [`Each rule on ${goalsThat(isWeighed)} that applies adds support for one answer, `,
      "from 0 to 1, and the answer with the most support wins. Two rules of 0.6 and 0.5 make 0.8: the second removes half of the doubt left. ",
      "A certainty is a weight. It is neither a probability nor how often the rule is right."]],
  ["Starting point", explainPriors],
  ["Costs", () => attributes.filter(({ costs }) => new Set(costs).size > 1).map(explainCosts)],
  ["Exact rule", () => rules.some((rule) => rule.kind === "exact") &&
    ["It allows no exception: when its conditions hold, so does its conclusion, which other rules may then use. ",
      decidedGoals.length > 0 && "It overrides the rules that only weigh evidence, and any list. ",
      "When two disagree, the case is reported as a conflict and that answer is unknown."]],
  ["Axiom", () => rules.length > rulesBesideAxioms.length && "A fact that the author gave. It was not learned, and works as an exact rule."],
  ["Must never happen", () => rules.some((rule) => !rule.conclusions.length) &&
    ["A “never” rule concludes nothing. It forbids a combination, and a case that has it is reported as a conflict. ",
      "A learned one means that no training row had the combination, not that it is impossible."]],
  ["Computed values", () => derivedAttributes.length > 0 &&
    ["These are worked out from the case first, and are unknown if a part is unknown or is a division by zero.",
      derivedAttributes.map(({ name, formula }) => make("p", {}, label(name), " = ", inWords(formula)))]],
  ["Covers", () => (sample || rules.some((rule) => rule.covers !== null)) &&
    ["The number of rows to which a rule applies", rules.some((rule) => rule.kind === "list") && " (in a list, of those that reach it)",
      ". A rule that covers few rows rests on little."]],
  ["Right", () => rules.some((rule) => shareRight(rule) !== null) &&
    ["Of the rows that a rule covers, the share in which its conclusion is true. ",
      decidedGoals.length > 0 && "Compare it with the share among all rows: a rule that is right for 30% is a strong sign of something that only 5% have."]],
  ["Unknown values", () => rules.length > 0 &&
    ["A condition on a value that is not known does not hold, not even “!=” (is not) or “not in” (is none of). ",
      attributes.some(({ open }) => open) && "“Any other” stands for every label that the rules do not name; this page does not hold those labels."]],
];

function showGuide() {
  const entries = guideEntries.map(([term, explain]) => [term, explain()]).filter(([, text]) => text?.length);
  showSection("guide", entries.length > 0 && definitions(entries));
}
