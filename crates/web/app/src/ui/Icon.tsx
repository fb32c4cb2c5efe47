const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3",
  done: "M5 13l5 5 9-11",
  log: "M5 6h14M5 12h14M5 18h9",
  more: "M12 5v14M5 12h14",
  die: "M7 4h10a3 3 0 013 3v10a3 3 0 01-3 3H7a3 3 0 01-3-3V7a3 3 0 013-3zM9 9h.01M15 15h.01M15 9h.01M9 15h.01",
  scales: "M12 4v16M8 20h8M5 7h14M5 7l-3 7h6zM19 7l-3 7h6z",
  pen: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  flag: "M6 21V4h12l-3 4 3 4H6",
  key: "M10 12a3.500 3.500 0 10-7 0 3.500 3.500 0 007 0h11v4M17 12v3",
  bin: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
