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
    like?: string;
    peers: number;
    traits: Trait[];
  }

  interface Example extends Track {
    truth: number[];
    best: number;
    confidence: number;
  }

  interface Bin {
    count: number;
    confidence: number;
    accuracy: number;
  }

  interface Step {
    feature: string;
    accuracy: number;
  }

  interface Evaluation {
    n: number;
    features: string;
    learner: string;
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
    per_label: Record<
      string,
      { support: number } & Record<"precision" | "recall" | "f1" | "auc" | "false_alarms", number | null>
    >;
    confusion?: number[][];
    calibration?: Bin[];
    calibration_error: number;
    selections?: Step[][];
    feature_figures: { name: string; importance: number; quantiles: number[][] }[];
    points: (Example & { position: number[] })[];
    mistakes: Example[];
    mistake_count: number;
    notes: string[];
    failures: string[];
    failure_count: number;
  }
}
