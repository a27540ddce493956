// What the server sends. Offsets count code points of `View.text`.

type Span = [start: number, end: number];

interface Remark {
  text: string;
  reason: string;
  span: Span | null;
  place: string;
  kind: string;
}

interface Block {
  span: Span;
  heading?: boolean;
  speaker?: string;
  endsScene?: boolean;
  markup?: Span[];
  italics?: Span[];
  quotations?: [start: number, end: number, speaker: string][];
}

interface Edit {
  sentence: string;
  say: string | null;
  speaker: string | null;
  emphasis: string[];
  pause: number | null;
  take: number | null;
}

interface View {
  title: string;
  author: string | null;
  language: string | null;
  revision: string;
  textRevision: string;
  seconds: number;
  text: string;
  chapters: { title: string; blocks: Block[] }[];
  omitted: Remark[];
  problems: Remark[];
  narrator: string;
  speakers: { name: string; voice: string; turns: number }[];
  options: { voice?: string; speed?: number; characters?: boolean; keep?: string[] };
  cast: Record<string, string>;
  lexicon: Record<string, string>;
  edits: { edit: Edit; span: Span | null }[];
}

/** What reading a few paragraphs showed. */
interface Findings {
  start: number;
  next: number | null;
  guessed: Span[];
  problems: Remark[];
  readings: { span: Span; said: string }[];
}

interface Sentence {
  span: Span;
  edit: Edit;
  spoken: string;
  stressed: boolean;
}

/** Where speech starts: `skip` phrases after the one at an offset. */
interface Cursor {
  at: number;
  skip: number;
}

interface Stretch {
  audio: string;
  words: { time: number; span: Span }[];
  next: Cursor | null;
}

interface Position {
  at: number;
  quote: string;
  fraction: number;
}

interface Job {
  stage: string;
  done: number;
}

interface Export {
  format: string;
  files: string[];
  job: Job | null;
  error: string | null;
  revision?: string;
  seconds?: number;
  unspoken?: number;
}

interface Status {
  revision: string;
  position: Position | null;
  exports: Export[];
}

interface Shelved extends Status {
  id: string;
  title: string;
  author: string | null;
  seconds: number;
  cover: string | null;
}

interface Voice {
  id: string;
  name: string;
  language: string;
  gender: string | null;
  description: string;
  architecture: string;
  blends: boolean;
  own?: boolean;
}

interface Overview {
  voices: Voice[];
  formats: string[];
  largestFile: number;
  projects?: Shelved[];
  training?: { name: string; error: string | null; job: Job | null } | null;
  token?: string;
}
