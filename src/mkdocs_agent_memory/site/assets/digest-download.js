// The reviewer's marks and flags as a file, which `agent-memory mark --import` reads.
import { byOldKey } from "./digest-files.js";
import { element } from "./dom.js";
import { describedFlags } from "./fix-prompts.js";
import { covers, markOf, store } from "./marks.js";

/** Each under its file's present key. A mark or flag that still holds names the present text. */
async function contents(files) {
  const standing = (await describedFlags()).filter(({ isLapsed }) => !isLapsed);
  const flags = standing.map(({ key, project, print, kind, note }) => [key, { project, print, kind, note }]);
  const renamed = byOldKey(files);
  const marks = new Map();
  for (const mark of [...store.maps.marks.keys()].map(markOf).filter(({ prints }) => prints.length)) {
    const file = files.get(mark.key) ?? renamed.get(mark.key);
    const key = file?.key ?? mark.key;
    if (key === mark.key || !marks.has(key)) marks.set(key, file && covers(mark, file) ? [file.print] : mark.prints);
  }
  return { version: 1, marks: Object.fromEntries(marks), flags: Object.fromEntries(flags) };
}

async function download(files) {
  const text = `${JSON.stringify(await contents(files), null, 2)}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: "agent-memory-marks.json" }).click();
}

/** Shows the line with the download while there is something to share. */
export async function offerDownload(line, files) {
  const { marks, flags } = await contents(files);
  line.hidden = !Object.keys({ ...marks, ...flags }).length;
  line.querySelector("button").onclick = () => download(files);
}
