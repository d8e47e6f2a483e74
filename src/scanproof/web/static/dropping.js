// The files that were dropped or chosen, with each one's path below its folder.
const promised = (entry, method) => new Promise((resolve, reject) => entry[method](resolve, reject));

async function below(entry) {
  const name = entry.fullPath.slice(1);
  try {
    if (entry.isFile) return [{ name, file: await promised(entry, "file"), isInAFolder: true }];
    const [reader, found] = [entry.createReader(), []];
    // A reader gives a hundred at a time, and then none.
    for (let entries; (entries = await promised(reader, "readEntries")).length; ) {
      found.push(...(await Promise.all(entries.map(below))).flat());
    }
    return found;
  } catch {
    return [{ name, file: null }]; // to be listed as unreadable, and not passed over
  }
}

export const chosenFiles = (files) =>
  [...files].map((file) => ({ name: file.webkitRelativePath || file.name, file, isInAFolder: Boolean(file.webkitRelativePath) }));

// It must be called during the event, after which the browser empties `transfer`.
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? below(item.webkitGetAsEntry()) : chosenFiles([item.getAsFile()])));
  return (await Promise.all(found)).flat();
}
