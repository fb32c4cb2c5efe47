import type { Bytes, File as Picked } from "../engine/messages";

/** No log or list may be half of this. An event's file may, so the engine has the last word. */
const MOST_BYTES = 64 << 20;

function encode(blob: Blob): Promise<Bytes> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error("That file can't be read."));
    reader.readAsDataURL(blob);
  });
}

export async function read(file: File): Promise<Picked> {
  if (file.size > MOST_BYTES) {
    throw new Error(
      `${file.name} has ${Math.round(file.size / 2 ** 20)} MB, which is too much for any game.`,
    );
  }
  return { name: file.name, bytes: await encode(file) };
}

export const pasted = (name: string, text: string) => read(new File([text], name));

export const decode = (bytes: Bytes) => Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0));

export const randomSeed = (): Bytes =>
  btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))));

/** "Ada v Bo" as "ada-v-bo". */
export const fileName = (title: string) =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-") ?? "game";

export function download(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Phones share only a few types of file, so it goes as text. Without a share sheet, it is downloaded. */
export async function share(name: string, content: BlobPart) {
  const files = [new File([content], `${name}.txt`, { type: "text/plain" })];
  try {
    if (navigator.canShare?.({ files })) return await navigator.share({ files });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
  }
  download(name, content);
}
