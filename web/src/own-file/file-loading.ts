/** Reading the file that the student has chosen or dropped. */

const MAX_FILE_MEGABYTES = 200;

export interface FileHandlers {
  onFile: (file: File) => void;
  onError: (message: string) => void;
}

/** Pass on a copy in memory, because a File cannot be read once its source changes on disk. */
export function loadFile(files: File[], { onFile, onError }: FileHandlers): void {
  const [file] = files;
  if (!file) return;
  if (files.length > 1) {
    onError(`choose one file, not ${files.length}`);
  } else if (file.size > MAX_FILE_MEGABYTES * 1e6) {
    onError(`${file.name} is over this page's limit of ${MAX_FILE_MEGABYTES} MB; use a part of it`);
  } else {
    file.arrayBuffer().then(
      (bytes) => onFile(new File([bytes], file.name)),
      (error: Error) => onError(`cannot read ${file.name}: ${error.message}`),
    );
  }
}
