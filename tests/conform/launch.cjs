// Starts Chromium or Firefox, headless, with a fresh profile.
const puppeteer = require("puppeteer-core");

// Chromium's sandbox does not start for root or in a container; the pages are the tests' own.
const CHROMIUM_FLAGS = ["--no-sandbox", "--disable-gpu", "--disable-component-update"];

exports.launch = (executablePath) => puppeteer.launch({
  executablePath,
  defaultViewport: { width: 1200, height: 900 },
  ...(executablePath.includes("firefox") ? { browser: "firefox" } : { args: CHROMIUM_FLAGS }),
});
