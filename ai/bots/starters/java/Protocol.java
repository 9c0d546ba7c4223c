// Talks to Night Market: one JSON object a line, on standard input and output. The strategy is in Bot.java.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;

class Protocol {
    private static final PrintStream frames = new PrintStream(System.out, true, UTF_8);

    public static void main(String[] arguments) throws IOException {
        // Standard output is for frames alone, so System.out goes to standard error.
        System.setErr(new PrintStream(System.err, true, UTF_8));
        System.setOut(System.err);

        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Bot bot = null;
        send("type", "hello", "protocol", 1, "name", "java", "kind", "bot", "pongs", true);
        for (String line; (line = input.readLine()) != null; ) {
            Json frame = Json.parse(line);
            switch (frame.get("type").text()) {
                case "start" -> bot = new Bot(frame);
                case "ask" -> {
                    Bot.Answer answer = bot.decide(frame);
                    send("type", "move", "table", frame.get("table"), "ask", frame.get("ask"),
                            "move", answer.move(), "note", answer.note());
                }
                case "ping" -> send("type", "pong", "id", frame.get("id"));
                case "error" -> System.err.println("refused: " + frame.get("message").text());
                case "done" -> System.exit(0);
            }
        }
    }

    private static void send(Object... keysAndValues) {
        frames.println(Json.object(keysAndValues));
    }
}
