// A Night Market bot. After each change, try it with `nightmarket bot check FOLDER`.
import { play, seededRandom } from "./protocol.js";

class Bot {
  // Each game gets a new Bot. For chance, use this.random: then any game can be played again.
  constructor(start) {
    this.random = seededRandom(start.seed);
    // A setting: how often to play at random. Give it as FOLDER:explore=0.2
    this.explore = start.settings?.explore ?? 0;
  }

  // Return a move from `legal`, and a note to read in the replay. `view` is all that your seat may know.
  decide({ game, view, legal }) {
    if (this.random() < this.explore) return { move: this.anyOf(legal), note: "exploring" };
    if (game === "merchants") return this.merchants(view, legal);
    if (game === "pawnshop") return this.pawnshop(view, legal);
    return { move: this.anyOf(legal), note: "no plan for this game" };
  }

  // Lay honest cards while there are any, and trust everybody.
  merchants(view, legal) {
    if (view.phase === "supply") {
      const recipe = view.product.recipe;
      const wanted = recipe[view.line.length % recipe.length];
      // A move is "place a", or "place a as B" where you name the slot. Lower case is tainted.
      const places = legal.filter((move) => move.startsWith("place")).sort(); // pure cards first
      const honest = places.find((move) => move[6].toUpperCase() === (move.includes(" as ") ? move.at(-1) : wanted));
      if (honest) return { move: honest, note: "an honest card" };
      if (legal.includes("stop")) return { move: "stop", note: "no honest card is left" };
      if (places.length) return { move: this.anyOf(places), note: `a bluff, with no ${wanted} in hand` };
    }
    // An idea: challenge when your hand and view.discards make a batch hard to believe.
    return { move: ["pass", "use", `name ${view.seat}`].find((move) => legal.includes(move)) ?? legal[0] };
  }

  // Score whenever possible, and buy only what a customer wants.
  pawnshop(view, legal) {
    const scoring = legal.find((move) => /^(claim|serve|clue)/.test(move));
    if (scoring) return { move: scoring, note: "it scores" };
    const held = view.seats[view.seat].held;
    const wanted = view.customers.flatMap((customer) => customer?.wants ?? []);
    // An idea: prefer the item that completes a customer's pair, and mind view.costs.
    for (const [slot, card] of view.goods.entries()) {
      const move = `buy ${slot + 1}`;
      if (wanted.includes(card) && !held.includes(card) && legal.includes(move)) {
        return { move, note: `a customer wants ${card}` };
      }
    }
    return { move: ["coins", "end"].find((move) => legal.includes(move)) ?? this.anyOf(legal) };
  }

  anyOf(moves) {
    return moves[Math.floor(this.random() * moves.length)];
  }
}

play(Bot);
