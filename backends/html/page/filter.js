// Which rules are in view, and the words that say so: on screen and on paper, no filter is silent.

const ruleKinds = new Map([
  ["", ["All rules", () => true]],
  ["axioms", ["Axioms", (rule) => rule.kind === "axiom"]],
  ["exact", ["Exact rules", (rule) => rule.kind === "exact"]],
  ["evidence", ["Evidence rules", (rule) => rule.kind === "evidence"]],
  ["list", ["Rules of a list", (rule) => rule.kind === "list"]],
  ["findings", ["Rules with findings", (rule) => rule.findings.length]],
  ["against", ["Rules with rows against", (rule) => rule.wrong]],
].filter(([key, [, selects]]) => !key || rules.some(selects)));

// Sets of rules that other parts of the page link to. Gives the address.
const selections = new Map();
function addSelection(id, title, selected) {
  selections.set(id, { title, rules: new Set(selected) });
  return addressOf({ section: "rules", only: id });
}

// The rules that pass every filter of the place. Says which those are.
function filterRules() {
  if (!ruleKinds.has(place.kind)) place.kind = "";
  const query = parseQuery(place.search), selection = selections.get(place.only);
  const [kindName, isOfKind] = ruleKinds.get(place.kind);
  const found = rules.filter(query.selects);
  const matches = found.filter((rule) => isOfKind(rule) && (selection?.rules.has(rule) ?? true));
  const limits = [
    place.kind && kindName.toLowerCase(),
    selection && `rules ${selection.title}`,
    query.meaning && `rules in which ${query.meaning}`,
  ].filter(Boolean);
  const hidden = query.meaning ? found.length - matches.length : 0;
  const button = (text, changes) => make("button", {
    type: "button", class: "link on-screen",
    onclick: () => {
      refinePlace({ kind: "", only: "", ...changes });
      $("#search").focus();
    },
  }, text);
  const lost = place.rule && !rulesByName.has(place.rule);
  $("#filter").replaceChildren(make("p", { class: limits.length || lost ? "notice" : "hint" },
    lost && `There is no rule named ${place.rule}. `,
    !limits.length ? `${capitalized(counted(rules.length, "rule"))}, unfiltered.` : [
      make("b", {}, `${figure(matches.length)} of ${counted(rules.length, "rule")}`),
      ` shown: only ${limits.join("; and only ")}. `,
      place.search && make("span", { class: "on-paper" }, `The search was: ${place.search}. `),
      hidden > 0 && [make("b", {}, `The filter hides ${figure(hidden)} more that the search finds.`), " ",
        button("Show them", {}), " "],
      button("Show all rules", { search: "" })]));
  if ($("#search").value !== place.search) $("#search").value = place.search;
  $("#kind").value = place.kind;
  return matches;
}

function listenToFilters() {
  fill($("#kind"), { onchange: ({ target }) => refinePlace({ kind: target.value }) },
    [...ruleKinds].map(([value, [name]]) => make("option", { value }, name)));
  // One search is one step of the history, however many keys it takes.
  let typing = false;
  fill($("#search"), {
    onblur: () => (typing = false),
    oninput: ({ target }) => {
      refinePlace({ search: target.value }, !typing || !place.search);
      typing = true;
    },
  });
}
