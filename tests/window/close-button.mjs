// The test's display has no window manager, so this sends the X11 message of a close button.
import { once } from "node:events";
import { connect } from "node:net";

const [INTERN_ATOM, SEND_EVENT, CLIENT_MESSAGE] = [16, 25, 33];
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export async function pressCloseButton(desktop) {
  const window = Number(await desktop.findWindows());
  const display = connect(`/tmp/.X11-unix/X${desktop.env.DISPLAY.slice(1)}`);
  const read = async (size) => {
    let bytes;
    while (!(bytes = display.read(size))) await once(display, "readable");
    return bytes;
  };
  const send = (opcode, body) =>
    display.write(Buffer.concat([words(opcode | ((1 + body.length / 4) << 16)), body]));
  const atom = async (name) => {
    const padded = Buffer.from(name.padEnd(Math.ceil(name.length / 4) * 4, "\0"));
    send(INTERN_ATOM, Buffer.concat([words(name.length), padded]));
    return (await read(32)).readUInt32LE(8);
  };

  // Little-endian, version 11.
  display.write(words("l".charCodeAt(0) | (11 << 16), 0, 0));
  await read((await read(8)).readUInt16LE(6) * 4);
  const [protocols, close] = [await atom("WM_PROTOCOLS"), await atom("WM_DELETE_WINDOW")];
  send(
    SEND_EVENT,
    words(window, 0, CLIENT_MESSAGE | (32 << 8), window, protocols, close, 0, 0, 0, 0),
  );
  // The answer to this shows that the message before it went out.
  await atom("WM_PROTOCOLS");
  display.destroy();
}
