// Starting the program and a browser, and using the page as a person does.
//
// `SERIATIM` names the program, by default the debug build. `BROWSER` names Chromium, by default the one on the path.
// If `SITE` names the folder of the static site, the tests use that instead of the server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { host } from "./host.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.SERIATIM ?? `${ROOT}target/debug/seriatim`;

const { SITE } = process.env;

/** The settings of a test that the static site cannot take. */
export const SERVER_ONLY = { skip: Boolean(SITE) && "it needs the server" };

/** The pages and screenshots that the tests leave. */
export const FOLDER = `${ROOT}target/tmp/browser`;
mkdirSync(FOLDER, { recursive: true });

export const WIDE = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const PHONE_ON_ITS_SIDE = { ...PHONE, viewport: { width: 844, height: 390 } };

/** How long a loaded machine may take over anything, in milliseconds. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

const browser = await chromium.launch({
  executablePath: execFileSync("which", [process.env.BROWSER ?? "chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Runs `seriatim board`, outside the checkout, until the test ends. */
export async function serve(t, args = [], port = 0) {
  const words = ["board", "--no-open", "--port", String(port), ...args];
  const child = spawn(PROGRAM, words, { cwd: "/", stdio: ["ignore", "pipe", "ignore"] });
  const stop = async () => child.kill() && (await once(child, "exit"));
  t.after(stop);
  const [url] = await once(createInterface(child.stdout), "line");
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
  const searches = async () => (await (await fetch(`${url}api/status`, request)).json()).searches;
  return { url, stop, searches };
}

/** A page of a new profile. The test fails if a script of it does. */
export async function visit(t, url, settings = WIDE) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ ...settings, permissions, reducedMotion: "reduce" });
  const [page, errors] = [await context.newPage(), []];
  context.setDefaultTimeout(PATIENCE);
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("console", (message) => /Content.Security/.test(message.text()) && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until what is read equals a value or matches a pattern. */
export async function until(read, wanted) {
  for (const started = Date.now(); ; await sleep(30)) {
    try {
      const found = await read();
      return wanted instanceof RegExp ? assert.match(found, wanted) : assert.deepEqual(found, wanted);
    } catch (error) {
      if (Date.now() - started > PATIENCE) throw error;
    }
  }
}

/** Each man on the board under a root, as `Ke1`. */
export async function menOn(root) {
  const men = await root
    .locator(".board > [data-man]")
    .evaluateAll((all) => all.map((man) => man.dataset.man));
  return men.sort().join(" ");
}

export class User {
  /** Starts a server, and opens its page at an address such as `#play`. */
  static async at(t, address = "#analyse", { args = [], settings = WIDE } = {}) {
    const user = new User();
    user.server = await (SITE ? host(t, SITE) : serve(t, args));
    user.page = await visit(t, user.server.url + address, settings);
    user.view = user.page.locator("[data-view]:not([hidden])");
    await user.page.locator("[data-ready]").waitFor();
    // On the site each search is a worker, beside the one that answers queries.
    user.server.searches ??= async () => user.page.workers().slice(1).length;
    const file = SITE && args.find(isAbsolute);
    if ((address || file) && (await user.page.locator("#examples").isVisible()))
      await user.page.keyboard.press("Escape");
    if (file) await user.choose(basename(file), readFileSync(file));
    return user;
  }

  /** The same, in Analyse with the advice off. */
  static async analysing(t, options) {
    const user = await User.at(t, "#analyse", options);
    await user.page.getByRole("switch", { name: "Advice" }).uncheck();
    return user;
  }

  /** Another tab of the same browser. `prepare` runs in it before the page does. */
  async inNewTab(address, prepare, argument) {
    const other = Object.assign(new User(), {
      server: this.server,
      page: await this.page.context().newPage(),
    });
    other.view = other.page.locator("[data-view]:not([hidden])");
    if (prepare) await other.page.addInitScript(prepare, argument);
    await other.page.goto(this.server.url + address);
    await other.page.locator("[data-ready]").waitFor();
    return other;
  }

  async goTo(view) {
    await this.page.getByRole("link", { name: view, exact: true }).click();
    await this.page.locator(`[data-view=${view.toLowerCase()}]`).waitFor();
  }

  field(name) {
    return this.view.locator(`[data-field=${name}]`);
  }

  /** Opens a file with this name and text. */
  async choose(name, text) {
    await this.press("Open…");
    await this.page
      .locator("[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await this.page.locator("#open").waitFor({ state: "hidden" });
  }

  /** The names in the library, sorted. */
  async documents() {
    await this.press("Library");
    await this.page.locator("#library").waitFor();
    const names = await this.page.locator(".documents input").evaluateAll((all) => all.map((it) => it.value));
    await this.press("Done");
    return names.sort();
  }

  /** Presses a button of the library's row that has this name, or else whose summary matches this pattern. */
  async inLibrary(row, name) {
    await this.press("Library");
    const filter = row instanceof RegExp ? { hasText: row } : { has: this.page.locator(`[value="${row}"]`) };
    await this.page.locator(".documents li").filter(filter).getByRole("button", { name }).click();
    if (name !== "Open") await this.press("Done");
    await this.page.locator("#library").waitFor({ state: "hidden" });
  }

  async touch(...squares) {
    for (const square of squares) await this.square(square).tap();
  }

  async reload() {
    await this.page.reload();
    await this.page.locator("[data-ready]").waitFor();
  }

  async follow(view, fields) {
    await this.page.goto(`${this.server.url}#${view}?${new URLSearchParams(fields)}`);
    await until(() => this.page.evaluate(() => location.hash), `#${view}`);
  }

  square(name) {
    return this.view.locator(`[data-square=${name}]`);
  }

  async tap(...squares) {
    for (const square of squares) await this.square(square).click();
  }

  drag(from, to) {
    return this.square(from).dragTo(this.square(to));
  }

  async type(plies) {
    await this.view.getByPlaceholder("Type plies").fill(plies);
    await this.page.keyboard.press("Enter");
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async text(selector) {
    const root = /^(\.notices|dialog|#gone)/.test(selector) ? this.page : this.view;
    return (await root.locator(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ").trim();
  }

  sees(selector, wanted) {
    return until(() => this.text(selector), wanted);
  }

  men() {
    return menOn(this.view);
  }

  marked(kind) {
    return this.view
      .locator(`[data-square].${kind}`)
      .evaluateAll((all) => all.map((it) => it.dataset.square).sort());
  }

  async paste(text) {
    await this.press("Open…");
    await this.page.getByLabel("What to open").fill(text);
    await this.press("Open");
    await this.page
      .locator("#open:not([open]), #open .refusal:not(:empty)")
      .first()
      .waitFor({ state: "attached" });
  }

  async copied(name) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(name);
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await until(read, /./);
    return read();
  }

  /** The name and the bytes of what a button downloads. */
  async downloaded(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  screenshot(name) {
    return this.page.screenshot({ path: `${FOLDER}/${name}.png`, fullPage: true });
  }
}
