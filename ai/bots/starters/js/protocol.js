// Talks to Night Market: one JSON object a line, on standard input and output. The strategy is in bot.js.
import { Console } from "node:console";
import { createInterface } from "node:readline";

// Standard output is for frames alone, so console.log goes to standard error.
globalThis.console = new Console(process.stderr);

function send(frame) {
  process.stdout.write(JSON.stringify(frame) + "\n");
}

export async function play(Bot) {
  let bot;
  send({ type: "hello", protocol: 1, name: "js", kind: "bot", pongs: true });
  for await (const line of createInterface({ input: process.stdin })) {
    const frame = JSON.parse(line);
    if (frame.type === "start") {
      bot = new Bot(frame);
    } else if (frame.type === "ask") {
      const answer = await bot.decide(frame);
      send({ type: "move", table: frame.table, ask: frame.ask, move: answer?.move ?? answer, note: answer?.note });
    } else if (frame.type === "ping") {
      send({ type: "pong", id: frame.id });
    } else if (frame.type === "error") {
      console.error(`refused: ${frame.message}`);
    } else if (frame.type === "done") {
      break;
    }
  }
  process.stdin.destroy();
}

// Like Math.random, which takes no seed.
export function seededRandom(seed) {
  let state = BigInt(seed);
  const step = () => (state = BigInt.asUintN(64, state * 6364136223846793005n + 1n));
  step();
  return () => Number(step() >> 11n) / 2 ** 53;
}
