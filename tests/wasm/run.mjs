// Runs the module that it is given. A panic there traps, and so fails this program.
import { readFileSync } from "node:fs";

const print = (start, length) => console.log(Buffer.from(instance.exports.memory.buffer, start, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
instance.exports.check();
