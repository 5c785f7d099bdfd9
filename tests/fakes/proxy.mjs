// A proxy whose every tunnel ends at the plain server given, with key.pem and cert.pem as its TLS.
// It prints its address, and ends with its input.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { TLSSocket } from "node:tls";

const { hostname, port } = new URL(process.argv[2]);
const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(name));

const server = createServer().on("connect", (_request, socket) => {
  socket.write("HTTP/1.1 200 Connection established\r\n\r\n", () => {
    const secure = new TLSSocket(socket, { isServer: true, key, cert });
    pipeline(secure, connect(port, hostname), secure, () => {});
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.resume().on("end", () => process.exit());
