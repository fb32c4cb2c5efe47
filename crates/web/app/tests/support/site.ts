import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

export const DIST = join(import.meta.dirname, "../../dist");
const FOLDER = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A static host for the built app. */
export class Site {
  url = "";
  requests: string[] = [];
  /** Changes a file as it is served. */
  edit = (_name: string, content: Buffer): Buffer | string => content;

  private server = createServer(async ({ url = "" }, response) => {
    const name = url.slice(FOLDER.length) || "index.html";
    this.requests.push(name);
    const content = await readFile(join(DIST, name)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(content && this.edit(name, content));
  });

  async start() {
    await new Promise<void>((listening) => this.server.listen(0, "127.0.0.1", listening));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${FOLDER}`;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}
