// The head and foot of the page, and the start of it all.

function propertyBadge({ name, claimed, verdict, remark }) {
  const tone = verdict === "holds" ? "good" : verdict === "fails" && claimed ? "bad" : "";
  const text = { holds: `✓ ${name}`, fails: claimed ? `✗ claimed ${name}, but is not` : `not ${name}` };
  return make("li", {}, badge(tone, text[verdict] ?? `${name}: ${verdict}`, remark ?? undefined));
}

function showHeader() {
  const axioms = rules.length - drawnRules.length;
  const conditionCount = drawnRules.reduce((sum, rule) => sum + rule.premise.length, 0);
  const tally = (count, noun) => [figure(count), count === 1 ? noun : `${noun}s`];
  const graded = ({ correct, wrong, unanswered }) => correct + wrong + unanswered;
  const figures = [
    tally(drawnRules.length, "rule"),
    tally(conditionCount, "condition"),
    axioms > 0 && tally(axioms, "axiom"),
    report.exampleCount > 0 && tally(report.exampleCount, "example"),
    ...report.scores.filter(graded).slice(0, 3).map((score) =>
      [percent(score.correct, graded(score)), `${attributes[score.attribute].name} right`]),
  ];
  document.title = `${report.title}: rule system`;
  $("#title").textContent = report.title;
  fill($("#figures"), {}, figures.filter(Boolean).map(([value, label]) =>
    make("div", {}, make("dt", {}, label), make("dd", {}, value))));
  // Evidence cannot be refuted, so "sound" would say nothing of a system that has only that.
  const onlyEvidence = rules.every((rule) => rule.kind === "evidence");
  const isTelling = ({ name, claimed, verdict }) =>
    claimed || (verdict !== "not checked" && !(name === "sound" && onlyEvidence));
  fill($("#properties"), {}, report.review.properties.filter(isTelling).map(propertyBadge));
  fill($("#notes"), {}, report.notes.map((note) => make("p", {}, note)));
}

showHeader();
showDiagram();
showRuleList();
showReview();
$("#declarations").append(attributes.map(({ declaration }) => declaration).join("\n"), "\n\n", report.controls);
$("#footer").append(`Made by Charade ${report.version}.`);
