// Drives one page in a browser: node browser.cjs BROWSER. Each line of input is a JSON array, a method
// of Puppeteer's Page (or `keyboard.press`, or `audit`) and its arguments. Each line of output is its
// result, with every error and request that the page has made.
const { createInterface } = require("node:readline");
const axe = require("axe-core");
const { launch } = require("./launch.cjs");

// The faults of accessibility that axe-core finds, by all its rules. It may not fetch the styles.
async function audit(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false, rules: { 'target-size': { enabled: true } } })");
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

async function main(executablePath) {
  const browser = await launch(executablePath);
  const page = await browser.newPage();
  page.setDefaultTimeout(120000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push("dialog") && dialog.dismiss());
  // Firefox loads the font of its own list markers from a data: address.
  page.on("request", (request) => request.isNavigationRequest() || request.url().startsWith("data:font") || faults.push(request.url()));
  for await (const line of createInterface({ input: process.stdin })) {
    const [method, ...parameters] = JSON.parse(line);
    const target = method.startsWith("keyboard.") ? page.keyboard : page;
    const result = await (method === "audit" ? audit(page) : target[method.replace("keyboard.", "")](...parameters))
      .catch((error) => void faults.push(error.message));
    const isData = method === "evaluate" || method === "audit";
    console.log(JSON.stringify({ result: isData ? result : null, faults: faults.splice(0) }));
  }
  await browser.close();
}

main(process.argv[2]);
