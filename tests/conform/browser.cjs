// Drives one page in headless Chromium. Each line of input is a JSON array, a method of Playwright's
// Page (or `keyboard.press`) and its arguments; each line of output is its result, with every error
// and request that the page has made.
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");

async function main(executablePath) {
  const args = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  page.setDefaultTimeout(120000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push("dialog") && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  for await (const line of createInterface({ input: process.stdin })) {
    const [method, ...parameters] = JSON.parse(line);
    const target = method.startsWith("keyboard.") ? page.keyboard : page;
    const result = await target[method.replace("keyboard.", "")](...parameters)
      .catch((error) => void faults.push(error.message));
    const isData = method !== "goto" && !Buffer.isBuffer(result);
    console.log(JSON.stringify({ result: isData ? result : null, faults: faults.splice(0) }));
  }
  await browser.close();
}

main(process.argv[2]);
