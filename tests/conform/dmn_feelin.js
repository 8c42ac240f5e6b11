// Evaluates a DMN file with bpmn.io's parser and FEEL interpreter: node dmn_feelin.js JOB, where the
// job has the file, the decisions wanted and the cases. Prints a row for each case.
// The inputs come as they do in Camunda 8: an unknown is left out, and a date is text.
const fs = require("node:fs");

function plain(value) {
  return value?.toISODate?.() ?? value ?? null;
}

function evaluateTable(feel, table, scope) {
  const subjects = table.input.map((input) => feel.evaluate(input.inputExpression.text, scope).value);
  const matches = (entry, i) =>
    entry.text === "-" || feel.unaryTest(entry.text, { ...scope, "?": subjects[i] }).value === true;
  const output = (rule) => feel.evaluate(rule.outputEntry[0].text, scope).value;
  const holds = (rule) => rule.inputEntry.every(matches);
  if (table.hitPolicy === "COLLECT") return table.rule.filter(holds).map(output);
  const outputs = table.rule.filter(holds).map(output);
  const count = { UNIQUE: outputs.length, ANY: new Set(outputs.map(plain)).size, FIRST: 1 }[table.hitPolicy];
  if (!(count <= 1)) throw new Error(`${table.id} breaks its hit policy`);
  return outputs[0] ?? null;
}

// A decision sees only what it requires.
async function evaluate(job) {
  const { DmnModdle } = await import(require.resolve("dmn-moddle"));
  const feel = await import(require.resolve("feelin"));
  const { rootElement, warnings } = await new DmnModdle().fromXML(fs.readFileSync(job.file, "utf8"));
  if (warnings.length) throw new Error(warnings[0].message);
  const elements = new Map((rootElement.drgElement ?? []).map((element) => [element.id, element]));
  return job.cases.map((row) => {
    const values = new Map(Object.entries(row));
    const valueOf = (element) => {
      const logic = element.decisionLogic;
      if (logic && !values.has(element.name)) {
        const required = (element.informationRequirement ?? []).map((requirement) =>
          elements.get((requirement.requiredInput ?? requirement.requiredDecision).href.slice(1)),
        );
        const entries = required.map((each) => [each.variable.name, valueOf(each)]);
        const scope = Object.fromEntries(entries.filter(([, value]) => value !== null));
        values.set(element.name, logic.text ? feel.evaluate(logic.text, scope).value : evaluateTable(feel, logic, scope));
      }
      return values.get(element.name) ?? null;
    };
    return Object.fromEntries(job.wanted.map((name) => [name, plain(valueOf(elements.get(name)))]));
  });
}

evaluate(JSON.parse(fs.readFileSync(process.argv[2], "utf8"))).then((rows) => console.log(JSON.stringify(rows)));
