import { useEffect, useRef, useState } from "preact/hooks";
import encode from "qr";
import { frameLoop, QRCanvas, rearCamera } from "qr/dom.js";
import { Problem } from "./Problem";

export function QrCode({ text, label }: { text: string; label: string }) {
  return <img class="qr" alt={label} src={encode(text, "data-url", { ecc: "low", border: 4, scale: 6 })} />;
}

/** Reads one code with the camera. */
export function Scanner({ onRead }: { onRead(text: string): void }) {
  const video = useRef<HTMLVideoElement>(null);
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    if (!video.current) return;
    const scanning = rearCamera(video.current).then((camera) => {
      const canvas = new QRCanvas();
      const cancel = frameLoop(async () => {
        const text = await camera.readFrame(canvas, true);
        if (typeof text === "string") onRead(text);
      });
      return () => {
        cancel();
        camera.stop();
      };
    });
    const ending = scanning.catch(() => setProblem("The camera can't be used. Paste their code instead."));
    return () => void ending.then((end) => end?.());
  }, []);
  return problem ? <Problem problem={problem} /> : <video class="qr" ref={video} muted playsInline />;
}
