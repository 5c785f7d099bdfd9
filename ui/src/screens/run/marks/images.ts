import { CommandError } from "../../../platform";

export const IMAGE_TYPES = ["image/png", "image/jpeg"];
const MOST_BYTES = 10 * 1024 * 1024;

function refusal(message: string): CommandError {
  const hint = "Paste or choose a PNG or a JPEG of up to 10 MB.";
  return CommandError.from({ kind: "bad-input", message, hint });
}

/** Gives a `data:` address. */
export async function readImage(image: Blob): Promise<string> {
  if (!IMAGE_TYPES.includes(image.type)) throw refusal("That is not a PNG or a JPEG.");
  if (image.size > MOST_BYTES) throw refusal("That screenshot is too large.");
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(refusal("That screenshot could not be read."));
    reader.readAsDataURL(image);
  });
}

/** The file that was pasted, if it was one. */
export async function pastedFile(pasted: DataTransfer): Promise<Blob | undefined> {
  if (pasted.files[0] || pasted.types.includes("text/plain")) return pasted.files[0];
  // WebKit on Linux leaves an image out of the event, but lets a paste read the clipboard.
  try {
    for (const item of await navigator.clipboard.read()) {
      const type = item.types.find((each) => IMAGE_TYPES.includes(each));
      if (type) return await item.getType(type);
    }
  } catch {
    const hint = "Save the screenshot as a file, and choose that.";
    throw CommandError.from({ kind: "system", message: "The clipboard could not be read.", hint });
  }
  return undefined;
}
