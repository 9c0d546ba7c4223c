// A Night Market bot. After each change, try it with `nightmarket bot check FOLDER`, which also compiles it.
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

class Bot {
    /** A move from `legal`, and a note to read in the replay, or null. */
    record Answer(String move, String note) {}

    // Each game gets a new Bot. For chance, use `random`: then any game can be played again.
    private final SplittableRandom random;
    private final double explore;

    Bot(Json start) {
        random = new SplittableRandom((long) start.get("seed").number());
        // A setting: how often to play at random. Give it as FOLDER:explore=0.2
        explore = start.get("settings").get("explore").numberOr(0);
    }

    /** `view` is all that your seat may know. To see it: System.out.println(view). */
    Answer decide(Json ask) {
        Json view = ask.get("view");
        List<String> legal = ask.get("legal").texts();
        if (random.nextDouble() < explore) return new Answer(anyOf(legal), "exploring");
        return switch (ask.get("game").text()) {
            case "merchants" -> merchants(view, legal);
            case "pawnshop" -> pawnshop(view, legal);
            default -> new Answer(anyOf(legal), "no plan for this game");
        };
    }

    /** Lay honest cards while there are any, and trust everybody. */
    private Answer merchants(Json view, List<String> legal) {
        if (view.get("phase").text().equals("supply")) {
            String recipe = view.get("product").get("recipe").text();
            char wanted = recipe.charAt(view.get("line").list().size() % recipe.length());
            // A move is "place a", or "place a as B" where you name the slot. Lower case is tainted.
            List<String> places = legal.stream().filter(move -> move.startsWith("place")).sorted().toList();
            for (String move : places) { // pure cards first
                char slot = move.contains(" as ") ? move.charAt(move.length() - 1) : wanted;
                if (Character.toUpperCase(move.charAt(6)) == slot) return new Answer(move, "an honest card");
            }
            if (legal.contains("stop")) return new Answer("stop", "no honest card is left");
            if (!places.isEmpty()) return new Answer(anyOf(places), "a bluff, with no " + wanted + " in hand");
        }
        // An idea: challenge when your hand and the view's discards make a batch hard to believe.
        for (String move : List.of("pass", "use", "name " + view.get("seat").integer())) {
            if (legal.contains(move)) return new Answer(move, null);
        }
        return new Answer(legal.get(0), null);
    }

    /** Score whenever possible, and buy only what a customer wants. */
    private Answer pawnshop(Json view, List<String> legal) {
        for (String move : legal) {
            if (move.matches("(claim|serve|clue) .*")) return new Answer(move, "it scores");
        }
        List<String> held = view.get("seats").get(view.get("seat").integer()).get("held").texts();
        List<String> wanted = new ArrayList<>();
        for (Json customer : view.get("customers").list()) wanted.addAll(customer.get("wants").texts());
        // An idea: prefer the item that completes a customer's pair, and mind the view's costs.
        for (String move : legal) {
            if (!move.startsWith("buy")) continue;
            String card = view.get("goods").get(Integer.parseInt(move.substring(4)) - 1).text();
            if (wanted.contains(card) && !held.contains(card)) return new Answer(move, "a customer wants " + card);
        }
        for (String move : List.of("coins", "end")) {
            if (legal.contains(move)) return new Answer(move, null);
        }
        return new Answer(anyOf(legal), null);
    }

    private String anyOf(List<String> moves) {
        return moves.get(random.nextInt(moves.size()));
    }
}
