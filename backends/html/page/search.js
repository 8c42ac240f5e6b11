// A query as terms that a rule must all meet. Names may hold spaces and signs, so the query is
// read with the system's own names in hand, the longest first.

const folded = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
const SIDE = /^(if|then)(?::|(?= |$))/, FILLER = /^(?:and(?= |$)|,)/, QUOTED = /^"((?:[^"\\]|\\.)*)"?/;
const OPERATOR = /^(?:not in(?= |\{)|in(?= |\{)|is unknown|!=|<=|>=|==?|<|>)/;
const isLetter = (character = "") => /[\p{L}\p{N}_]/u.test(character);

let vocabulary;
function collectVocabulary() {
  for (const attribute of attributes)
    Object.assign(attribute, { key: folded(attribute.name), keys: attribute.values.map(folded) });
  for (const rule of rules) rule.key = folded(rule.name);
  for (const condition of conditions) {
    const { key, keys } = attributes[condition.attribute];
    condition.keys = [key, ...condition.values.map((value) => keys[value]), folded(condition.text)];
  }
  return new Set([...attributes.flatMap(({ key, keys }) => [key, ...keys]), ...rules.map(({ key }) => key)]);
}

// The name that `text` starts with, quoted or known, and what follows it.
function takeName(text, isKnown) {
  const [written, inside] = text.match(QUOTED) ?? [];
  if (written) return [folded(unescaped(inside)), text.slice(written.length).trim()];
  for (let end = text.length; end > 0; end--)
    if (/^$|[ ,}=!<>]/.test(text.charAt(end)) && isKnown(text.slice(0, end)))
      return [text.slice(0, end), text.slice(end).trim()];
  return null;
}

function takeWord(text) {
  const [word] = text.match(/^[^ ,}]*/);
  return [word, text.slice(word.length).trim()];
}

function takeValues(text, keys) {
  const isValue = (name) => keys.includes(name);
  if (!text.startsWith("{")) {
    const stillTyping = !isValue(text) && keys.some((key) => key.startsWith(text));
    const [name, rest] = stillTyping ? [text, ""] : (takeName(text, isValue) ?? takeWord(text));
    return [[name], rest];
  }
  const names = [];
  for (let name; (text = text.replace(/^[{, ]+/, "")) && !text.startsWith("}"); names.push(name))
    [name, text] = takeName(text, isValue) ?? takeWord(text);
  return [names, text.slice(1)];
}

const COMPARISONS = {
  "=": (a, b) => a === b, "!=": (a, b) => a !== b,
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
};
const excludes = (op) => op === "!=" || op === "not in";
const isOrdering = (op) => op[0] === "<" || op[0] === ">";
const operandOf = (condition) => condition.number ?? condition.values[0];

// `value` is a number, or the index of a named value, which may be a group of leaves.
function holdsFor(condition, value) {
  const { op, values, number } = condition, { spans } = attributes[condition.attribute];
  if (op === "is unknown") return false;
  if (number !== undefined || isOrdering(op)) return COMPARISONS[op](value, operandOf(condition));
  const overlaps = (named) => spans ? spans[named][0] <= spans[value][1] && spans[value][0] <= spans[named][1] : named === value;
  return values.some(overlaps) !== excludes(op);
}

// What a name may stand for: itself or, until it is whole, the values that start with it.
function meaningsOf(name, { kind, keys }) {
  if (kind === "date") return [Date.parse(name) / 86400000].filter(Number.isFinite);
  if (kind === "number") return [Number(name)].filter(Number.isFinite);
  const isWhole = keys.includes(name);
  return [...keys.keys()].filter((i) => (isWhole ? keys[i] === name : keys[i].startsWith(name)));
}

// Attributes whose names differ only in case are all meant.
function comparisonTerm(meant, op, names) {
  const meanings = new Map(meant.map((each) => [each, names.map((name) => meaningsOf(name, each))]));
  const [{ name, values }] = meant;
  const shown = listOf(meanings.get(meant[0]).map((some, i) => (some.length === 1 && values[some[0]]) || names[i]));
  const about = (says, test) => ({ says, test: (c) => meanings.has(attributes[c.attribute]) && test(c) });
  const forEach = (test) => (c) => meanings.get(attributes[c.attribute]).every((some) => some.some((value) => test(c, value)));
  if (op === "is unknown") return about(`asks whether ${name} is unknown`, (c) => c.op === op);
  if (!names.join("")) return about(`is about ${name}`, () => true);
  if (excludes(op)) return about(`rules out ${shown} for ${name}`, forEach((c, value) => excludes(c.op) && !holdsFor(c, value)));
  if (!isOrdering(op)) return about(`holds when ${name} is ${shown}`, forEach(holdsFor));
  return about(`asks for ${name} ${op} ${shown}, or something stricter`, forEach((c, value) =>
    (c.op[0] === op[0] || c.op === "=") && ((c.op === op && operandOf(c) === value) || COMPARISONS[op](operandOf(c), value))));
}

function takeComparison(text) {
  const named = (key) => attributes.filter((attribute) => attribute.key === key);
  const negated = text.startsWith("not ");
  const [key, after] = takeName(negated ? text.slice(4) : text, (name) => named(name).length) ?? [];
  const meant = named(key), keys = meant.flatMap((attribute) => attribute.keys);
  if (!meant.length) return null;
  if (negated) return keys.includes("false") && [comparisonTerm(meant, "=", ["false"]), after];
  const [op] = after.match(OPERATOR) ?? [];
  if (!op) return null;
  const operands = after.slice(op.length).trim();
  if (op === "is unknown") return [comparisonTerm(meant, op, []), operands];
  // In `income >50K` the sign belongs to the value.
  const [whole, beyond] = takeName(after, (name) => keys.includes(name)) ?? [];
  if (isOrdering(op) && whole && whole !== op) return [comparisonTerm(meant, "=", [whole]), beyond];
  const [names, rest] = takeValues(operands, keys);
  return [comparisonTerm(meant, op, names), rest];
}

// A whole name matches whole words, so that `male` does not find `female`; anything else matches any part.
function takeText(text) {
  const [name, rest] = takeName(text, (key) => vocabulary.has(key)) ?? text.match(/^(\S*)(.*)/).slice(1);
  const isWhole = vocabulary.has(name);
  const within = (key) => {
    for (let at = key.indexOf(name); at >= 0; at = key.indexOf(name, at + 1))
      if (!isWhole || !(isLetter(key[at - 1]) || isLetter(key[at + name.length]))) return true;
    return false;
  };
  const isSigned = OPERATOR.test(name) && !isWhole;
  return [{
    says: `mentions “${name}”`,
    test: ({ keys }) => keys.some(within) || (isSigned && within(keys.at(-1).replaceAll(" ", ""))),
    matchesRule: (rule) => within(rule.key) || (name === "never" && !rule.conclusions.length),
  }, rest];
}

// Gives `selects`, for a rule, and how the query was understood.
function parseQuery(query) {
  const terms = [];
  for (let text = folded(query), side; text; text = text.trim()) {
    vocabulary ??= collectVocabulary();
    const keyword = text.match(SIDE) ?? text.match(FILLER);
    if (keyword) {
      side = keyword[1] ?? side;
      text = text.slice(keyword[0].length);
      continue;
    }
    const [term, rest] = takeComparison(text) || takeText(text);
    terms.push({ ...term, side, met: new Set(conditions.filter(term.test)) });
    text = rest;
  }
  const meets = (rule, { side, met, matchesRule }) =>
    (side !== "then" && rule.premise.some((condition) => met.has(condition))) ||
    (side !== "if" && rule.conclusions.some((condition) => met.has(condition))) ||
    (side !== "if" && matchesRule?.(rule));
  const subjects = { if: "a condition", then: "a conclusion", undefined: "some part" };
  return {
    selects: (rule) => terms.every((term) => meets(rule, term)),
    meaning: terms.map(({ side, says }) => `${subjects[side]} ${says}`).join(", and "),
  };
}
