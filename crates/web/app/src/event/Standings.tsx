import { useEffect } from "preact/hooks";
import type { KeptEvent } from "../device/store";
import { ask, Refusal, stop } from "../engine/client";
import { Fold } from "../ui/controls";
import { useLoaded } from "../ui/hooks";
import { Problem, sentence, Waiting } from "../ui/Problem";
import { Banner } from "../verdict/VerdictView";

export function Standings({ event: { file, organiser } }: { event: KeptEvent }) {
  const { value, problem } = useLoaded(() => ask("Recheck", { file, key: organiser }), [file]);
  const isDone = Boolean(value ?? problem);
  // A large event takes a while, and the next screen shouldn't have to wait for it.
  useEffect(() => {
    const leave = () => isDone || stop("Stopped.");
    addEventListener("hashchange", leave);
    return () => removeEventListener("hashchange", leave);
  }, [isDone]);
  if (!value) {
    return (
      <>
        {problem instanceof Refusal && <Banner word={problem.failure.verdict} />}
        {problem ? <Problem problem={problem} /> : <Waiting label="Rechecking every game" />}
      </>
    );
  }
  return (
    <>
      <Banner word={value.verdict} detail={`Digest ${value.digest.slice(0, 16)}`} />
      {value.findings.length > 0 && (
        <Fold label={`Findings (${value.findings.length})`} isOpen={value.verdict !== "verified"}>
          {value.findings.map((finding) => (
            <p key={finding}>{sentence(finding)}</p>
          ))}
        </Fold>
      )}
      <section class="card standings" aria-label="Standings">
        <table>
          <thead>
            <tr>
              {value.headings.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {value.rows.map((row) => (
              <tr key={row.join()}>
                {value.headings.map((heading, at) => (
                  <td key={heading}>{row[at]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </>
  );
}
