/** Read a JSON list of equations from standard input, and write the list of their HTML. */

import { json } from "node:stream/consumers";
import katex from "katex";

const equations = (await json(process.stdin)) as { tex: string; displayMode: boolean }[];
const html = equations.map(({ tex, displayMode }) => katex.renderToString(tex, { displayMode }));
process.stdout.write(JSON.stringify(html));
