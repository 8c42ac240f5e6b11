// Evaluates DMN files: node dmn_engines.js JOBS, where each job has a file, the decisions wanted
// and the cases. Prints, for each job, the rows that each of two engines gives.
const fs = require("node:fs");
const { dateTime, decisionTable } = require("@hbtgmbh/dmn-eval-js");

require("loglevel").getLogger("dmn-eval-js").setLevel("silent");

// Both engines' dates print as ISO text that starts with the day.
function plain(value) {
  return value?.toISOString?.().slice(0, 10) ?? value?.toISODate?.() ?? value ?? null;
}

function inputsOf(job, row, toDate) {
  const known = Object.entries(row).filter(([, value]) => value !== null);
  return known.map(([name, value]) => [name, job.dates.includes(name) ? toDate(value) : value]);
}

// A whole engine, of DMN 1.1 tables. It is given no input where the value is unknown.
async function withDmnEval(xml, job) {
  const older = xml
    .replace("https://www.omg.org/spec/DMN/20191111/MODEL/", "http://www.omg.org/spec/DMN/20151101/dmn.xsd")
    .replace(/<dmndi:DMNDI>.*<\/dmndi:DMNDI>/s, "");
  const decisions = await decisionTable.parseDmnXml(older);
  return job.cases.map((row) => {
    const context = Object.fromEntries(inputsOf(job, row, dateTime.date));
    const done = [];
    for (const name of job.wanted) {
      if (!done[name]) Object.assign(context, decisionTable.evaluateDecision(name, decisions, context, done));
      done[name] = true;
    }
    return Object.fromEntries(job.wanted.map((name) => [name, plain(context[name])]));
  });
}

function evaluateTable(feel, table, scope) {
  const subjects = table.input.map((input) => feel.evaluate(input.inputExpression.text, scope).value);
  const matches = (entry, i) =>
    entry.text === "-" || feel.unaryTest(entry.text, { ...scope, "?": subjects[i] }).value === true;
  const output = (rule) => feel.evaluate(rule.outputEntry[0].text, scope).value;
  const holds = (rule) => rule.inputEntry.every(matches);
  if (table.hitPolicy === "COLLECT") return table.rule.filter(holds).map(output);
  const first = table.rule.find(holds);
  return first ? output(first) : null;
}

// bpmn.io's DMN 1.3 parser and FEEL interpreter. A decision sees only what it requires.
async function withFeelin(xml, job) {
  const { DmnModdle } = await import(require.resolve("dmn-moddle"));
  const feel = await import(require.resolve("feelin"));
  const { rootElement, warnings } = await new DmnModdle().fromXML(xml);
  if (warnings.length) throw new Error(warnings[0].message);
  const elements = new Map(rootElement.drgElement.map((element) => [element.id, element]));
  return job.cases.map((row) => {
    const values = new Map(inputsOf(job, row, (day) => feel.evaluate(`date("${day}")`).value));
    const valueOf = (element) => {
      const logic = element.decisionLogic;
      if (logic && !values.has(element.name)) {
        const required = (element.informationRequirement ?? []).map((requirement) =>
          elements.get((requirement.requiredInput ?? requirement.requiredDecision).href.slice(1)),
        );
        const scope = Object.fromEntries(required.map((each) => [each.variable.name, valueOf(each)]));
        values.set(element.name, logic.text ? feel.evaluate(logic.text, scope).value : evaluateTable(feel, logic, scope));
      }
      return values.get(element.name) ?? null;
    };
    return Object.fromEntries(job.wanted.map((name) => [name, plain(valueOf(elements.get(name)))]));
  });
}

async function main() {
  const results = [];
  for (const job of JSON.parse(fs.readFileSync(process.argv[2], "utf8"))) {
    const xml = fs.readFileSync(job.file, "utf8");
    const result = { feelin: await withFeelin(xml, { ...job, cases: job.cases.slice(0, job.feelinCases) }).catch(String) };
    if (!xml.includes("<literalExpression>")) result["dmn-eval-js"] = await withDmnEval(xml, job).catch(String);
    results.push(result);
  }
  console.log(JSON.stringify(results));
}

main();
