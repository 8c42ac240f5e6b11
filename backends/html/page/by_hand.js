// Decision lists and scorecards, laid out to be applied by hand.

const MOST_LINES_BY_HAND = 100;

function listStep(rule) {
  const { goal, premise, step } = rule;
  const others = rule.others.map(([value, share]) => `${goal.values[value]} ${percent(share)}`);
  const unnamed = [...goal.costs.keys()].filter((leaf) => leaf !== rule.value && rule.others.every(([value]) => value !== leaf));
  const left = 1 - rule.certainty - sum(rule.others, ([, share]) => share);
  if (others.length && unnamed.length) others.push(`${unnamed.length > 1 ? "the rest" : goal.values[unnamed[0]]} ${percent(left)}`);
  return make("tr", { class: "step" }, rowHeading(String(step)),
    cell(premise.length ? [faint(step > 1 ? "else if " : "if "), conditionList(premise)] : faint("otherwise")),
    cell(faint("then "), label(goal.values[rule.value])),
    numberCell(percent(rule.certainty), others.map((other) => aside(other))),
    numberCell(ruleLink(rule)));
}

const decisionList = (goal) => [
  hint("Read from the top. The first step that applies gives the answer. ",
    goal.evidence.every((rule) => rule.premise.length) && "If none applies, the answer is unknown."),
  scroller(`The list for ${goal.name}`, table(["Step", "When", "Answer", "Probability", "Rule"], goal.evidence.map(listStep), 3))];

function scoreTable({ positive, rows, goesLower, goesHigher }, goal) {
  const line = ([score, probability, answer], i) => make("tr", {},
    rowHeading(signed(score), goesLower && i === 0 && " or less", goesHigher && i === rows.length - 1 && " or more"),
    cell(meter(probability, percent(Math.min(0.999, Math.max(0.001, probability))))),
    cell(answer === positive ? label(goal.values[answer]) : unbroken(goal.values[answer])));
  return table(["Score", ["Probability of ", unbroken(goal.values[positive])], "Answer"], rows.map(line));
}

// Ticking the lines that apply adds them up, and marks the score's row.
function signedScorecard(card, goal) {
  const pointsOf = (rule) => (rule.value === card.positive ? rule.points : -rule.points);
  const lines = goal.evidence.filter((rule) => rule.premise.length).sort((a, b) => pointsOf(b) - pointsOf(a));
  const boxes = lines.map(() => make("input", { type: "checkbox", autocomplete: "off", onchange: () => addUp() }));
  const total = make("output"), scores = scoreTable(card, goal);
  function addUp() {
    const score = card.start + sum(lines.filter((_, i) => boxes[i].checked), pointsOf);
    const at = Math.min(Math.max(0, score - card.rows[0][0]), card.rows.length - 1);
    total.value = signed(score);
    [...scores.tBodies[0].rows].forEach((row, i) => row.classList.toggle("reached", i === at));
  }
  addUp();
  return [
    hint("Add up the lines that apply, and look the score up. Points above zero speak for ", label(goal.values[card.positive]), "."),
    make("div", { class: "scorecard" },
      scroller(`Points for ${goal.name}`, table(["When", "Points", "Rule"], [
        make("tr", {}, cell("To start"), numberCell(make("b", {}, signed(card.start))), cell()),
        lines.map((rule, i) => make("tr", {}, cell(make("label", {}, boxes[i], make("span", {}, conditionList(rule.premise)))),
          numberCell(make("b", {}, signed(pointsOf(rule)))), numberCell(ruleLink(rule)))),
        make("tr", { class: "total" }, rowHeading("Score"), numberCell(total), cell())], 1)),
      scroller(`Scores for ${goal.name}`, scores))];
}

function pointsByClass(goal) {
  const line = (rule) => make("tr", {}, cell(label(goal.values[rule.value])),
    cell(rule.premise.length ? conditionList(rule.premise) : "To start"),
    numberCell(make("b", {}, signed(rule.points))), numberCell(ruleLink(rule)));
  const lines = [...goal.evidence].sort((a, b) => a.value - b.value || isPrior(b) - isPrior(a) || b.points - a.points);
  return [
    hint("Add up each answer's points from the lines that apply. The highest total is the likeliest, and each point of its lead ",
      `multiplies its odds by ${goal.oddsPerPoint}. `,
      new Set(goal.costs).size > 1 ? "Costs may then favour another answer; see above." :
        `A tie goes to the first in this order: ${goal.values.slice(0, goal.costs.length).join(", ")}.`),
    scroller(`Points for ${goal.name}`, table(["Answer", "When", "Points", "Rule"], lines.map(line), 2))];
}

function byHand(goal) {
  const index = attributes.indexOf(goal), card = report.scorecards.find((each) => each.goal === index);
  const overriding = rules.filter((rule) => !rule.goal && rule.conclusions.some(({ attribute }) => attribute === index));
  const link = (id, title, some) => make("a", { href: addSelection(`${id}-${index}`, title, some) }, counted(some.length, "rule"));
  return [
    make("h3", {}, `${goal.oddsPerPoint ? "Scorecard" : "Decision list"} for ${goal.name}`),
    overriding.length > 0 && make("p", { class: "notice" }, "First apply ", link("exact", `that override those on ${goal.name}`, overriding),
      " without exception, which may settle the answer or rule one out."),
    goal.evidence.length > MOST_LINES_BY_HAND ?
      hint("With ", link("goal", `that decide ${goal.name}`, goal.evidence), ", it is too long to apply by hand.") :
      card ? signedScorecard(card, goal) : goal.oddsPerPoint ? pointsByClass(goal) : decisionList(goal)];
}

function showByHand() {
  showSection("by-hand", decidedGoals.filter((goal) => goal.oddsPerPoint || !isEvidenceFor(goal)).map(byHand));
}
