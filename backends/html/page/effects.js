// What each attribute does to the answer: as effects.c measured it, or else as far as the rules show.

const MOST_OPEN_EFFECTS = 9;

function readersLink(attribute) {
  const address = addSelection(`reading-${attributes.indexOf(attribute)}`, `that read ${attribute.name}`, attribute.readers);
  return make("a", { href: address }, counted(attribute.readers.length, "rule"));
}

function effectCard({ attribute: index, reach, levels, omitted }, { goal: goalIndex, positive }, scale) {
  const attribute = attributes[index], goal = attributes[goalIndex];
  const line = ([name, rows, value, share, usual]) => make("tr", {},
    rowHeading(name === null ? faint("unknown") : inWords(name), " ", faint(`(${figure(rows)})`)),
    cell(meter(share / scale, percent(share)), positive === null && aside(unbroken(goal.values[value]), " ", unbroken(`(usually ${percent(usual)})`))));
  return make("div", { class: "panel effect" },
    make("h4", {}, unbroken(attribute.name)),
    hint(`Moves it by ${figure(100 * reach)} percentage points · `, readersLink(attribute)),
    make("table", { "aria-label": `Effect of ${attribute.name}` }, make("tbody", {}, levels.map(line))),
    omitted > 0 && hint(`and ${figure(omitted)} rarer`));
}

function effectsOnGoal(effects) {
  const goal = attributes[effects.goal], ranked = effects.attributes.filter(({ reach }) => reach > 0).sort((a, b) => b.reach - a.reach);
  // The bars of a rare class would otherwise all look empty.
  const scale = Math.ceil(10 * largest(ranked, ({ levels }) => largest(levels, ([, , , share]) => share))) / 10 || 1;
  const cards = (some) => make("div", { class: "cards" }, some.map((effect) => effectCard(effect, effects, scale)));
  const what = goal.costs ? "the average probability of " : "the share of rows that get ";
  const rest = ranked.slice(MOST_OPEN_EFFECTS), idle = effects.attributes.filter(({ reach }) => !reach);
  return [
    make("h3", {}, `On ${goal.name}`),
    hint(`From ${effects.rows < sample.count ? `${figure(effects.rows)} of ` : ""}${sampleName}. `,
      "Every row is given each value in turn, with all else left as it is. A bar is then ", what,
      effects.positive === null ? "the answer under it, the one that the value favours most" : label(goal.values[effects.positive]),
      scale < 1 && ` (a full one is ${figure(100 * scale)}%)`,
      "; in brackets are the rows that really have the value. Attributes are ranked by how far the ",
      goal.costs ? "probabilities move" : "answers move", " when a row takes another row's value. This describes the rules, not cause and effect."),
    cards(ranked.slice(0, MOST_OPEN_EFFECTS)),
    rest.length > 0 && disclosure(`effects-${effects.goal}`, `${counted(rest.length, "attribute")} with less effect`, false, cards(rest)),
    idle.length > 0 && hint(`No effect on these rows: ${idle.map(({ attribute }) => attributes[attribute].name).join(", ")}.`)];
}

function readersTable(read) {
  const line = (attribute) => {
    const rule = strongest(attribute.readers.filter((each) => each.goal));
    return make("tr", {}, rowHeading(unbroken(attribute.name)), cell(readersLink(attribute)),
      cell(rule && [ruleLink(rule), `: ${strengthOf(rule)} for `, label(rule.goal.values[rule.value])]));
  };
  return [
    hint(sample ? "The system is too large to measure effects on rows, so this is from the rules alone." :
      "From the rules alone. With rows of data, the report also measures how far each value moves the answer."),
    scroller("Attributes", table(["Attribute", "Read by", "Strongest rule"],
      read.sort((a, b) => b.readers.length - a.readers.length).map(line)))];
}

function showEffects() {
  const read = attributes.filter(({ readers }) => readers.length);
  const operands = new Set(derivedAttributes.flatMap((attribute) => attribute.operands));
  const unread = attributes.filter((attribute, i) => !attribute.readers.length && !report.goals.includes(i) && !operands.has(i));
  const content = report.effects.length ? report.effects.map(effectsOnGoal) : decidedGoals.length > 0 && read.length > 0 && readersTable(read);
  showSection("effects", content && [content,
    operands.size > 0 && hint(`What acts through ${listOf(derivedAttributes.map(({ name }) => name))} is shown there alone, `,
      "and not under the attributes that they are computed from."),
    unread.length > 0 && hint(`Read by no rule: ${unread.map(({ name }) => name).join(", ")}.`)]);
}
