// Talks to Night Market: one JSON object a line, on standard input and output. The strategy is in bot.cpp.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <optional>

#include "json.hpp"

struct Answer {
    std::string move;
    std::string note = "";
};

template <class Bot>
void play() {
    // Standard output is for frames alone, so std::cout and printf go to standard error.
    std::FILE* frames = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::ios::sync_with_stdio(false);
    std::cout << std::unitbuf;
    auto send = [frames](const std::string& frame) {
        std::fprintf(frames, "%s\n", frame.c_str());
        std::fflush(frames);
    };

    std::optional<Bot> bot;
    send(R"({"type": "hello", "protocol": 1, "name": "cpp", "kind": "bot", "pongs": true})");
    for (std::string line; std::getline(std::cin, line);) {
        const Json frame = Json::parse(line);
        const std::string& type = frame["type"].text();
        if (type == "start") {
            bot.emplace(frame);
        } else if (type == "ask") {
            Answer answer = bot->decide(frame);
            std::string note = answer.note.empty() ? "" : R"(, "note": )" + Json::quote(answer.note);
            send(R"({"type": "move", "table": )" + frame["table"].dump() + R"(, "ask": )" + frame["ask"].dump() +
                 R"(, "move": )" + Json::quote(answer.move) + note + "}");
        } else if (type == "ping") {
            send(R"({"type": "pong", "id": )" + frame["id"].dump() + "}");
        } else if (type == "error") {
            std::cerr << "refused: " << frame["message"].text() << "\n";
        } else if (type == "done") {
            return;
        }
    }
}
