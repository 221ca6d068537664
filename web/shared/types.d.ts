// The types that the app and the saved pages have in common.

type Child = Node | string | false | null | undefined | Child[];

type Listeners = { [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown };

/** `on...` are listeners. An attribute that is false or null is left out, unless it is one of ARIA's. */
type Attributes = Listeners & {
  style?: Record<string, string>;
  [name: string]: string | number | boolean | null | undefined | Record<string, string> | Function;
};

type TagOf<Spec extends string> = Spec extends `${infer Tag}.${string}` ? Tag : Spec;
type ElementOf<Spec extends string> =
  TagOf<Spec> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[TagOf<Spec>] : HTMLElement;

/** One model's answer, as in a scan's line: labels with scores, or a number. */
interface Answer {
  labels?: string[];
  scores?: Record<string, number>;
  value?: number | null;
  bpm?: number | null;
  camelot?: string | null;
  confidence?: number;
  sure?: boolean;
  said?: boolean;
  familiar?: boolean;
}

interface Stretch {
  start: number;
  end: number;
  is_music: boolean;
  models: Record<string, Answer>;
}

/** The lowest, middle and highest of a measure's usual values among the reference's tracks. */
type Usual = [low: number, middle: number, high: number];

type MeasureName = "loudness" | "loudness_range" | "true_peak" | "crest" | "correlation" | "mono_loss" | "bandwidth";

interface Mix extends Record<MeasureName, number> {
  rate: number;
  channels: number;
  clipped: number;
  balance: number[];
  width: number[];
  step: number;
  course: number[];
  tempo: number | null;
  key: string | null;
}

interface Finding {
  measure: string;
  unit: string;
  advice: string;
  start: number;
  end: number;
  low: number;
  high: number;
}

interface Reference extends Record<MeasureName, Usual> {
  is_version: boolean;
  /** The seconds by which the same music comes later in another version. */
  delay: number;
  candidates: number;
  balance: Usual[];
  width: Usual[];
  /** `gain` is the dB that make it play as loud as the track. */
  tracks: { name: string; seconds: number; gain: number }[];
}

interface MixReport {
  seconds: number;
  message?: string;
  band_edges: number[];
  mix: Mix;
  faults: Finding[];
  findings?: Finding[];
  reference?: Reference;
}

/** As `earmark explain --format json` prints it. */
interface Explanation extends MixReport {
  models: Record<string, Answer>;
  stretches: Stretch[];
}
