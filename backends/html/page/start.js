// The head and foot of the page, and the start of it all.

const MOST_HEADLINES = 3;

function headlines() {
  const tile = (value, name, note) => make("div", { class: "panel" }, make("dt", {}, name, note && aside(note)), make("dd", {}, value));
  return measuredGoals.slice(0, MOST_HEADLINES).map((goal) => {
    const measurement = measurements.find((each) => resultFor(each, goal));
    const { figures, baseline } = resultFor(measurement, goal), { name } = attributes[goal], { on } = originOf(measurement);
    return [
      tile(percent(figures.accuracy), `${name} right`, on),
      measuredGoals.length === 1 && [
        // Costs give up right answers on purpose, so then they are what to judge by.
        "cost" in figures ? tile(decimals(figures.cost), "cost per row", `on the same rows; ${decimals(baseline.cost)} without rules. The rules aim at this.`) :
          "accuracy" in baseline && tile(percent(baseline.accuracy), "right without rules", "by always giving the commonest answer, on the same rows"),
        "auc" in figures && tile(decimals(figures.auc), "AUC", "on the same rows; 0.5 is guessing, 1 is perfect")]];
  });
}

function showHeader() {
  const axioms = rules.length - rulesBesideAxioms.length, goals = report.goals.map((goal) => attributes[goal].name);
  document.title = `${report.title}: rule system`;
  $("#title").textContent = report.title;
  fill($("#summary"), {},
    `${counted(rulesBesideAxioms.length, "rule")} with ${counted(sum(rulesBesideAxioms, (rule) => rule.premise.length), "condition")}`,
    axioms > 0 && `, and ${counted(axioms, "axiom")}`,
    goals.length > 0 && `, to decide ${listOf(goals)}`,
    training ? training.files.length > 0 && `, learned from ${listOf(training.files)}` : report.source && `, read from ${report.source}`, ".");
  fill($("#verdicts"), {},
    !report.review.passed && make("a", { href: "#findings" }, badge("bad", "✗ fails its check")),
    tellingProperties.map((property) => make("a", { href: "#promises" }, verdictBadge(property, property.name))));
  $("#headlines").hidden = !fill($("#headlines"), {}, headlines()).childElementCount;
}

showHeader();
showPerformance();
showPromises();
showGuide();
showByHand();
prepareRuleTable();
showEffects();
showDiagram();
showFindings();
showSection("definition", disclosure("declarations", "Attributes and options, as in the rule file", attributes.length <= 30,
  make("pre", { class: "panel" }, [...attributes.map(({ declaration }) => declaration), "", ...report.controls.split("\n")]
    .map((line) => [inWords(line), "\n"]))));
$("#maker").append(`Made by Charade ${report.version}.`);
followPlace();
