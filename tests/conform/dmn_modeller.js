// Opens DMN files in bpmn.io's modeller, in headless Chromium: node dmn_modeller.js BROWSER FILE...
// Prints, for each file, the shapes drawn, the table rows shown, and any warnings.
const fs = require("node:fs");
const { launch } = require("./launch.cjs");

async function open(xml) {
  const modeller = new DmnJS({ container: document.body });
  const { warnings } = await modeller.importXML(xml);
  const shapes = document.querySelectorAll(".djs-shape").length;
  let rows = 0;
  for (const view of modeller.getViews().filter(({ type }) => type !== "drd")) {
    warnings.push(...(await modeller.open(view)).warnings);
    rows += document.querySelectorAll("td.rule-index:not(.rule-index-placeholder)").length;
  }
  modeller.destroy();
  return { shapes, rows, warnings: warnings.map((warning) => warning.message) };
}

async function main([executablePath, ...files]) {
  const browser = await launch(executablePath);
  try {
    const page = await browser.newPage();
    await page.setOfflineMode(true);
    await page.addScriptTag({ path: require.resolve("dmn-js/dist/dmn-modeler.production.min.js") });
    const results = [];
    for (const file of files) results.push(await page.evaluate(open, fs.readFileSync(file, "utf8")));
    console.log(JSON.stringify(results));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
