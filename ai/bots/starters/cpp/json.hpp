// Just enough JSON for Night Market's frames. It trusts its input to be well formed.
#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// One value. A missing key gives a null value, which counts as an empty list or map. Text is UTF-8.
class Json {
public:
    static Json parse(std::string_view source) { return read(source); }

    const Json& operator[](std::string_view key) const {
        static const Json null;
        for (size_t at = 0; at < keys_.size(); at++) {
            if (keys_[at] == key) return items_[at];
        }
        return null;
    }
    const Json& operator[](int index) const { return items_.at(index); }
    const std::vector<Json>& list() const { return items_; }  // also a map's values
    const std::vector<std::string>& keys() const { return keys_; }
    bool is_null() const { return kind_ == Null; }
    bool boolean() const { return as(Boolean, "true or false") == "true"; }
    int integer() const { return std::stoi(as(Number, "a number")); }
    double number() const { return std::stod(as(Number, "a number")); }
    double number_or(double otherwise) const { return is_null() ? otherwise : number(); }
    const std::string& text() const { return as(Text, "text"); }
    std::vector<std::string> texts() const {
        std::vector<std::string> all;
        for (const Json& item : items_) all.push_back(item.text());
        return all;
    }

    // The value as JSON, on one line.
    std::string dump() const {
        if (kind_ != List && kind_ != Map) return kind_ == Text ? quote(word_) : kind_ == Null ? "null" : word_;
        std::string inside;
        for (size_t at = 0; at < items_.size(); at++) {
            inside += (at ? ", " : "") + (kind_ == Map ? quote(keys_[at]) + ": " : "") + items_[at].dump();
        }
        return kind_ == Map ? "{" + inside + "}" : "[" + inside + "]";
    }

    static std::string quote(std::string_view text) {
        std::string quoted = "\"";
        for (unsigned char byte : text) {
            char escape[8];
            if (byte >= ' ' && byte != '"' && byte != '\\') quoted += byte;
            else quoted.append(escape, std::snprintf(escape, sizeof escape, "\\u%04x", byte));
        }
        return quoted + '"';
    }

private:
    enum Kind { Null, Boolean, Number, Text, List, Map } kind_ = Null;
    std::string word_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;

    const std::string& as(Kind kind, const char* name) const {
        if (kind_ != kind) throw std::runtime_error(dump() + " is not " + name);
        return word_;
    }

    static Json read(std::string_view& rest) {
        Json value;
        if (take(rest, '"')) {
            value.kind_ = Text;
            value.word_ = read_text(rest);
        } else if (take(rest, '[')) {
            value.kind_ = List;
            while (!take(rest, ']')) value.items_.push_back(read(rest));
        } else if (take(rest, '{')) {
            value.kind_ = Map;
            while (!take(rest, '}')) {
                value.keys_.push_back(read(rest).text());
                value.items_.push_back(read(rest));
            }
        } else {
            value.word_ = cut(rest, rest.find_first_of(",]} \t\r\n"));
            char first = value.word_.at(0);
            value.kind_ = first == 'n' ? Null : first == 't' || first == 'f' ? Boolean : Number;
        }
        return value;
    }

    static std::string_view cut(std::string_view& rest, size_t count) {
        std::string_view start = rest.substr(0, count);
        rest.remove_prefix(start.size());
        return start;
    }

    // Passes over spaces, commas and colons, and then over this sign if it is next.
    static bool take(std::string_view& rest, char sign) {
        cut(rest, rest.find_first_not_of(",: \t\r\n"));
        return rest.at(0) == sign && !cut(rest, 1).empty();
    }

    static std::string read_text(std::string_view& rest) {
        std::string text;
        while (true) {
            text += cut(rest, rest.find_first_of("\"\\"));
            if (cut(rest, 1).at(0) == '"') return text;
            char letter = cut(rest, 1).at(0);
            size_t escape = std::string_view("bfnrt").find(letter);
            if (letter == 'u') text += read_code_point(rest);
            else text += escape == std::string_view::npos ? letter : "\b\f\n\r\t"[escape];
        }
    }

    static std::string read_code_point(std::string_view& rest) {
        auto hex = [&rest] { return std::stoi(std::string(cut(rest, 4)), nullptr, 16); };
        int code = hex();
        if (code >= 0xD800 && code < 0xDC00 && rest.substr(0, 2) == "\\u") {  // the first half of a pair
            cut(rest, 2);
            code = 0x10000 + (code - 0xD800) * 0x400 + (hex() - 0xDC00);
        }
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        std::string bytes(1, static_cast<char>("\x00\xC0\xE0\xF0"[more] | code >> 6 * more));
        while (more--) bytes += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
        return bytes;
    }
};
