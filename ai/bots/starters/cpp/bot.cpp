// A Night Market bot. After each change, try it with `nightmarket bot check FOLDER`, which also compiles it.
#include <algorithm>
#include <cctype>
#include <random>

#include "protocol.hpp"

using std::string;
using Strings = std::vector<string>;

bool contains(const Strings& items, const string& item) { return std::count(items.begin(), items.end(), item) > 0; }
string verb(const string& move) { return move.substr(0, move.find(' ')); }

// Each game gets a new Bot. For chance, use `random`: then any game can be played again.
struct Bot {
    std::mt19937 random;
    double explore;

    explicit Bot(const Json& start) : random(static_cast<unsigned long long>(start["seed"].number())) {
        // A setting: how often to play at random. Give it as FOLDER:explore=0.2
        explore = start["settings"]["explore"].number_or(0);
    }

    // Return a move from `legal`, and a note to read in the replay.
    // `view` is all that your seat may know. To see it: std::cout << view.dump().
    Answer decide(const Json& ask) {
        Strings legal = ask["legal"].texts();
        if (random() < explore * random.max()) return {any_of(legal), "exploring"};
        if (ask["game"].text() == "merchants") return merchants(ask["view"], legal);
        if (ask["game"].text() == "pawnshop") return pawnshop(ask["view"], legal);
        return {any_of(legal), "no plan for this game"};
    }

    // Lay honest cards while there are any, and trust everybody.
    Answer merchants(const Json& view, const Strings& legal) {
        if (view["phase"].text() == "supply") {
            string recipe = view["product"]["recipe"].text();
            char wanted = recipe[view["line"].list().size() % recipe.size()];
            // A move is "place a", or "place a as B" where you name the slot. Lower case is tainted.
            Strings places;
            for (const string& move : legal) {
                if (verb(move) == "place") places.push_back(move);
            }
            std::sort(places.begin(), places.end());  // pure cards first
            for (const string& move : places) {
                char slot = move.find(" as ") != string::npos ? move.back() : wanted;
                if (std::toupper(move[6]) == slot) return {move, "an honest card"};
            }
            if (contains(legal, "stop")) return {"stop", "no honest card is left"};
            if (!places.empty()) return {any_of(places), string("a bluff, with no ") + wanted + " in hand"};
        }
        // An idea: challenge when your hand and view["discards"] make a batch hard to believe.
        for (const string& move : Strings{"pass", "use", "name " + std::to_string(view["seat"].integer())}) {
            if (contains(legal, move)) return {move};
        }
        return {legal[0]};
    }

    // Score whenever possible, and buy only what a customer wants.
    Answer pawnshop(const Json& view, const Strings& legal) {
        for (const string& move : legal) {
            if (contains({"claim", "serve", "clue"}, verb(move))) return {move, "it scores"};
        }
        Strings held = view["seats"][view["seat"].integer()]["held"].texts();
        // An idea: prefer the item that completes a customer's pair, and mind view["costs"].
        for (const string& move : legal) {
            if (verb(move) != "buy") continue;
            string card = view["goods"][std::stoi(move.substr(4)) - 1].text();
            for (const Json& customer : view["customers"].list()) {
                bool is_wanted = contains(customer["wants"].texts(), card);
                if (is_wanted && !contains(held, card)) return {move, "a customer wants " + card};
            }
        }
        for (const char* move : {"coins", "end"}) {
            if (contains(legal, move)) return {move};
        }
        return {any_of(legal)};
    }

    string any_of(const Strings& moves) { return moves[random() % moves.size()]; }
};

int main() { play<Bot>(); }
