// A file that the reader has chosen: one character, or a backup of everything.

import { say } from "../page/language.js";
import { isBackup, restoreBackup } from "./backup.js";

const MEGABYTES = 20;

/** @param {import("./sheet.js").Sheet} sheet @param {File} file */
export async function openFile(sheet, file) {
  if (file.size > MEGABYTES * 1e6) {
    return sheet.drafts.tell(say("A file may be at most {size} MB.", { size: MEGABYTES }), "error");
  }
  const text = await file.arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => sheet.drafts.tell(say("{file} is not UTF-8 text.", { file: file.name }), "error"));
  if (text === undefined) return;
  if (!isBackup(text)) return sheet.copies.add({ text });
  const { told, isFailure, twins = [] } = restoreBackup(text), { keys, lastKey } = sheet.roster;
  sheet.settings.load();
  sheet.copies.add(...twins);
  sheet.open(keys.includes(lastKey) ? lastKey : keys[0]);
  if (told) sheet.drafts.tell(told, isFailure ? "error" : "result");
}
