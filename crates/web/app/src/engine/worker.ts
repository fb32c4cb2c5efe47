import start, { handle } from "./wasm/provost_web.js";

const started = start();

// A panic traps, and the page then starts another worker.
addEventListener("message", ({ data }: MessageEvent<string>) => {
  started.then(() => postMessage(handle(data))).catch(reportError);
});
