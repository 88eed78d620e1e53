// Serves this folder on loopback, and runs the checks in headless Chromium (or $CHROMIUM).
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json" };
const GIVE_UP_MS = 120_000;

const server = createServer(async (request, response) => {
  if (request.method === "POST") {
    server.emit("report", JSON.parse(await text(request)));
    return response.end();
  }
  const path = new URL(request.url, "http://localhost").pathname;
  const body = await readFile(new URL(`.${path}`, import.meta.url)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" });
  response.end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const profile = await mkdtemp(join(tmpdir(), "n4m-metrics-"));
const flags = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update", `--user-data-dir=${profile}`,
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const page = `http://127.0.0.1:${server.address().port}/page.html`;
const browser = spawn(process.env.CHROMIUM ?? "chromium", [...flags, page], {
  stdio: "ignore",
  timeout: GIVE_UP_MS,
});
const closed = once(browser, "close");
const [{ passed, failures }] = await Promise.race([
  once(server, "report"),
  closed.then(() => [{ passed: 0, failures: ["the browser ended without a report"] }]),
]);
browser.kill();
await closed;
server.close();
await rm(profile, { recursive: true, force: true, maxRetries: 10 });

console.log([`${passed} checks passed in the browser`, ...failures].join("\n"));
process.exitCode = passed && !failures.length ? 0 : 1;
