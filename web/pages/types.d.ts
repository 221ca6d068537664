// The data that src/report puts into the saved pages.

declare namespace Saved {
  interface Folder {
    name: string;
    url: string;
  }

  /** `path` leads from a music folder, and is escaped as in a URL. An entry of a cue sheet has a start and an end. */
  interface Track {
    folder: number;
    path: string;
    artist?: string;
    title?: string;
    number?: number;
    start?: number;
    end?: number;
  }

  /** `parent`, `artist` and `tag` are places among the texts. */
  type PackedTrack = [
    folder: number,
    parent: number,
    file: string,
    artist: number,
    title: string,
    tag: number,
    seconds: number,
    genre: number,
    percent: number,
    moods: number[],
    x: number,
    y: number,
    entry?: Pick<Track, "number" | "start" | "end">,
  ];

  interface Overview {
    genres: string[];
    moods: string[];
    disagreements: number[];
    suggestions: string[];
    duplicates: number[][];
    missing: number;
    failures: (Track & { message: string })[];
    numbers: [model: string, values: string[]][];
    texts: string[];
    tracks: PackedTrack[];
  }

  interface Trait {
    name: string;
    unit: string;
    digits: number;
    value: number;
    usual: [low: number, median: number, high: number];
    difference: string;
  }

  interface ExplainedTrack extends Explanation {
    track: Track;
    reference_track?: Track;
    like?: string;
    peers: number;
    traits?: Trait[];
  }

  interface Example extends Track {
    truth: number[];
    best: number;
    confidence: number;
  }

  interface Caption {
    kind: string;
    name: string;
    title: string;
    text: string;
    /** The place of the one that it is about, if it is about just one. */
    evaluation?: number;
    /** The text of each file that it can be saved as, by its extension. */
    files: Record<string, string>;
  }

  type Chart = Caption;

  interface Table extends Caption {
    columns: string[];
    rows: string[][];
    text_columns: number;
  }

  /** The rerun of a paper has no evaluations. */
  interface Study {
    evaluations: Evaluation[];
    tables: Table[];
    charts: Chart[];
    notes: string[];
  }

  /** An evaluation, and how its labels are shown. */
  interface View {
    e: Evaluation;
    colours: string[];
    named: (place: number) => HTMLElement;
    verdict: (example: Example) => Child;
  }

  interface Evaluation {
    n: number;
    name: string;
    features: string;
    recipe: string;
    protocol: string;
    labels: string[];
    accuracy: number;
    interval: [low: number, high: number];
    baseline: number;
    macro_f1: number | null;
    weighted_f1: number | null;
    top3: number | null;
    sure_share: number;
    sure_accuracy: number | null;
    points: (Example & { position: number[] })[];
    mistakes: Example[];
    mistake_count: number;
  }
}
