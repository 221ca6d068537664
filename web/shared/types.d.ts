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

/** As `earmark explain --format json` prints it. */
interface Explanation {
  seconds: number;
  message?: string;
  models: Record<string, Answer>;
  stretches: Stretch[];
}
