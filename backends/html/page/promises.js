// What the system promises, in plain words, and whether each promise was proved.

function monotoneMeaning() {
  const positive = settings.get("positive") ? label(settings.get("positive")) : `a “yes” for ${decidedGoals[0]?.name}`;
  const rising = (name) => attributes.some((each) => each.name === name && each.kind === "named") ?
    `${name} rises (from no to yes, or up its scale)` : `${name} rises`;
  return [["increasing", "less"], ["decreasing", "more"]].filter(([option]) => settings.get(option)).map(([option, way]) =>
    ["With all else the same, ", positive,
      ` never gets ${way} likely when ${settings.get(option).split(/ *, */).map(rising).join(" or ")}. `]);
}

const claimMeanings = {
  sound: "No row contradicts an exact rule or an axiom. Rows not yet seen still may.",
  complete: "The rules state every regularity that the rows show, within the limits under Definition.",
  minimal: "No rule or condition just repeats what the others say, and every rule can apply.",
  acyclic: "No attribute depends on itself through the rules.",
  consistent: "There is no case, seen or unseen, on which the rules that allow no exception contradict each other.",
  monotone: monotoneMeaning(),
};
const hasExactRules = rules.some((rule) => rule.kind === "exact");
const claimsOnRows = ["sound", "complete", hasExactRules && "minimal"];

// Evidence cannot be refuted, so "sound" would say nothing of a system that has only that.
const tellingProperties = report.review.properties.filter(({ claimed, verdict }) => claimed || (verdict === "holds" && hasExactRules));

function verdictBadge({ claimed, verdict }, name) {
  const tone = { holds: "good", fails: claimed ? "bad" : "" }[verdict] ?? "warn";
  return badge(tone, `${{ holds: "✓ ", fails: "✗ " }[verdict] ?? ""}${name ? `${name}: ` : ""}${verdict}`);
}

const explainClaim = (property) => [[capitalized(property.name), " ", verdictBadge(property)], [
  property.verdict !== "holds" && "The claim is: ", claimMeanings[property.name], " ",
  property.remark ? faint(`${capitalized(property.remark)}.`) :
    sample && claimsOnRows.includes(property.name) && faint(`Checked on ${sampleName}.`)]];

// The notes hold the figures; this says what kind of thing they promise.
function explainGuarantee() {
  const method = settings.get("method"), k = settings.get("max-premise");
  return (method === "kcnf" || method === "dnf") && ["Kind of guarantee", [
    method === "kcnf" ?
      `The rules are a k-CNF: they forbid each combination of ${k ? `up to ${k}` : "a few"} conditions that no positive example had, and accept a case that has none of them. ` :
      "The rules are a DNF: they accept a case that meets any one of them. ",
    "Their guarantee limits how often a new case that should be accepted is rejected. Its “confidence” is the chance that the examples were ",
    "typical enough for that limit to be true. It sets no limit on how often a case is wrongly accepted, and it lapses ",
    "if new cases come from another source than the examples did."]];
}

function showPromises() {
  const entries = [...tellingProperties.map(explainClaim), explainGuarantee(),
    report.notes.length > 0 && ["Notes in the rule file", report.notes.map((note) => make("p", {}, note))]].filter(Boolean);
  showSection("promises", entries.length > 0 && definitions(entries));
}
