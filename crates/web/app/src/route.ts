import { useEffect, useState } from "preact/hooks";

export const href = (...parts: string[]) => `#/${parts.map(encodeURIComponent).join("/")}`;

export const go = (...parts: string[]) => location.assign(href(...parts));

/** As `go`, where the browser's Back shouldn't return to this screen. */
export function goInstead(...parts: string[]) {
  if (location.hash !== href(...parts)) location.replace(href(...parts));
}

function current(): string[] {
  try {
    return location.hash.slice(2).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function useRoute(): string[] {
  const [parts, setParts] = useState(current);
  useEffect(() => {
    const listener = () => setParts(current());
    addEventListener("hashchange", listener);
    listener();
    return () => removeEventListener("hashchange", listener);
  }, []);
  return parts;
}
