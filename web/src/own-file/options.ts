/** The commands, the options that the form offers for each, and the bundled samples. */

export type Command = "classify" | "regress" | "embed" | "potential";

export const SUMMARY_BY_COMMAND: Record<Command, string> = {
  classify: "Predict a class",
  regress: "Predict a number",
  embed: "Map the samples",
  potential: "Fit energies and forces",
};

/** A command together with the format of its file. */
export type Task = "classify" | "regress" | "embedTable" | "embedXyz" | "potential";

export interface OptionSpec {
  /** The command-line option, without its dashes. */
  name: string;
  label: string;
  tasks: Task[];
  control: "column" | "columns" | "choice" | "text" | "checkbox" | "file";
  /** Describes the command's default. */
  placeholder?: string;
  /** The values of a choice, or the suggestions of a text. */
  values?: string[];
  isAdvanced?: boolean;
}

const SUPERVISED: Task[] = ["classify", "regress"];
const TABLE: Task[] = [...SUPERVISED, "embedTable"];
const EMBED: Task[] = ["embedTable", "embedXyz"];
const POTENTIAL: Task[] = ["potential"];
const ALL: Task[] = [...TABLE, "embedXyz", "potential"];
const ENCODINGS = "big5 cp1250 cp1251 cp1252 euc-kr gbk mac-roman shift_jis utf-16".split(" ");

// biome-ignore format: one option on each line
const BASIC_OPTIONS: OptionSpec[] = [
  { name: "label", label: "Column to predict", tasks: SUPERVISED, control: "column", placeholder: "choose a column" },
  { name: "threshold", label: "Split a number at", tasks: ["classify"], control: "text", placeholder: "the column holds classes" },
  { name: "color", label: "Colour by", tasks: ["embedTable"], control: "column", placeholder: "cluster" },
  { name: "smiles", label: "Column of SMILES", tasks: TABLE, control: "column", placeholder: "none" },
  { name: "formula", label: "Column of formulas", tasks: TABLE, control: "column", placeholder: "none" },
  { name: "features", label: "Numeric features", tasks: TABLE, control: "columns", placeholder: "automatic" },
  { name: "predict", label: "Second table to predict", tasks: SUPERVISED, control: "file" },
  { name: "unit", label: "Unit of energy", tasks: POTENTIAL, control: "text", placeholder: "as the file states", values: ["eV", "hartree", "kcal/mol", "kJ/mol", "hartree/bohr"] },
  { name: "unlabelled", label: "Geometries to predict", tasks: POTENTIAL, control: "file" },
];

// biome-ignore format: one option on each line
const ADVANCED_OPTIONS: OptionSpec[] = [
  { name: "ignore", label: "Columns to leave out", tasks: TABLE, control: "columns", placeholder: "none" },
  { name: "name", label: "Column of names", tasks: TABLE, control: "column", placeholder: "the first column of text" },
  { name: "group", label: "Column of groups", tasks: SUPERVISED, control: "column", placeholder: "none" },
  { name: "components", label: "Coordinates", tasks: EMBED, control: "text", placeholder: "2" },
  { name: "width", label: "Kernel width", tasks: EMBED, control: "text", placeholder: "from the data" },
  { name: "alpha", label: "Density normalisation", tasks: EMBED, control: "text", placeholder: "0" },
  { name: "raw", label: "Do not standardise", tasks: ["embedTable"], control: "checkbox" },
  { name: "length-unit", label: "Unit of length", tasks: POTENTIAL, control: "choice", placeholder: "as the file states", values: ["angstrom", "bohr"] },
  { name: "symmetry", label: "Equivalent atoms", tasks: POTENTIAL, control: "choice", placeholder: "automatic", values: ["bonds", "elements"] },
  { name: "max-equations", label: "Size of a force fit", tasks: POTENTIAL, control: "text", placeholder: "5000" },
  { name: "test", label: "Labelled frames to test", tasks: POTENTIAL, control: "file" },
  { name: "encoding", label: "Text encoding", tasks: ALL, control: "choice", placeholder: "utf-8", values: ENCODINGS },
  { name: "seed", label: "Random seed", tasks: ALL, control: "text", placeholder: "0" },
];

export const OPTIONS: OptionSpec[] = [
  ...BASIC_OPTIONS,
  ...ADVANCED_OPTIONS.map((option) => ({ ...option, isAdvanced: true })),
];

export interface Sample {
  title: string;
  /** A file in glassware/data, of which the sample is the first `lineCount` lines. */
  source: string;
  lineCount?: number;
  fileName: string;
  command: Command;
  options: Record<string, string>;
}

const ETHANOL_FRAME_LINE_COUNT = 11;

export const SAMPLES: Sample[] = [
  {
    title: "Band gaps",
    source: "band_gaps.csv",
    fileName: "band_gaps.csv",
    command: "classify",
    options: { label: "gap_ev", threshold: "3", formula: "formula" },
  },
  {
    title: "Solubility",
    source: "esol.csv",
    lineCount: 201,
    fileName: "esol_200.csv",
    command: "regress",
    options: { label: "log_solubility", smiles: "smiles" },
  },
  {
    title: "Ethanol conformers",
    source: "ethanol_train.xyz.gz",
    lineCount: 200 * ETHANOL_FRAME_LINE_COUNT,
    fileName: "ethanol_200.xyz",
    command: "embed",
    options: {},
  },
  {
    title: "Ethanol forces",
    source: "ethanol_train.xyz.gz",
    lineCount: 20 * ETHANOL_FRAME_LINE_COUNT,
    fileName: "ethanol_20.xyz",
    command: "potential",
    options: {},
  },
];

/** Return whether `embed` reads a file of this name as XYZ. */
export function isXyzName(fileName: string): boolean {
  return /xyz(\.gz)?$/i.test(fileName);
}

export function getTask(command: Command, fileName: string): Task {
  if (command !== "embed") return command;
  return isXyzName(fileName) ? "embedXyz" : "embedTable";
}

export function hasColumns(task: Task): boolean {
  return TABLE.includes(task);
}
