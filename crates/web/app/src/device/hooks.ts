import { useEffect, useState } from "preact/hooks";

// It needs HTTPS or the loopback address. Elsewhere the app works, but only online.
const registered = navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);

/** A way to switch to a newer version, once one has been downloaded. Nothing switches by itself. */
export function useUpdate(): (() => void) | undefined {
  const [waiting, setWaiting] = useState<ServiceWorker | null>(null);
  useEffect(() => {
    registered?.then((registration) => {
      if (!registration) return;
      const look = () => setWaiting(registration.active && registration.waiting);
      const watch = () => registration.installing?.addEventListener("statechange", look);
      registration.onupdatefound = watch;
      watch();
      look();
    });
  }, []);
  if (!waiting) return undefined;
  return () => {
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    waiting.postMessage("take over");
  };
}

/** Calls `act` whenever the page comes back into view. */
export function useReturn(act: () => void) {
  useEffect(() => {
    const listener = () => document.hidden || act();
    document.addEventListener("visibilitychange", listener);
    return () => document.removeEventListener("visibilitychange", listener);
  }, [act]);
}

/** Keeps the screen on. The lock lapses whenever the page is hidden. */
export function useWakeLock() {
  const [returns, setReturns] = useState(0);
  useReturn(() => setReturns(returns + 1));
  useEffect(() => {
    const lock = navigator.wakeLock?.request("screen").catch(() => undefined);
    return () => void lock?.then((held) => held?.release());
  }, [returns]);
}
