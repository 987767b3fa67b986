// The only C++ in the project. It throws nothing, and no frame of it has anything to destroy, so a
// PostgreSQL error may jump over it.
#define SIMDJSON_EXCEPTIONS 0

#include <charconv>
#include <cstring>
#include <new>

#include <simdjson.h>

extern "C" {
#include "event/scan.h"
}

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

static_assert(GB_PARSE_PADDING >= simdjson::SIMDJSON_PADDING);

struct GbScanner {
    ondemand::parser parser;
    GbArena *arena;
    size_t nesting_limit;
    GbNode *nodes;
    size_t count;
    size_t capacity;
};

namespace
{

inline void add_node(GbScanner &scanner, std::string_view key, GbValueType type,
                     std::string_view text)
{
    if (scanner.count == scanner.capacity) {
        scanner.nodes = static_cast<GbNode *>(arena_grow_array(
            scanner.arena, scanner.nodes, &scanner.capacity, scanner.count + 1, sizeof(GbNode)));
    }

    GbNode &node = scanner.nodes[scanner.count++];
    node.key = key.data();
    node.key_length = static_cast<uint32_t>(key.size());
    node.span = 1;
    node.value.type = type;
    node.value.scale = 0;
    node.value.length = static_cast<uint32_t>(text.size());
    node.value.text = text.data();
}

// simdjson's tokens run up to the next one.
inline std::string_view trimmed(std::string_view token)
{
    while (!token.empty() && (token.back() == ' ' || token.back() == '\n' || token.back() == '\r' ||
                              token.back() == '\t'))
        token.remove_suffix(1);
    return token;
}

error_code scan_container(GbScanner &scanner, std::string_view key, ondemand::value value,
                          size_t depth);

inline error_code scan_value(GbScanner &scanner, std::string_view key, ondemand::value &value,
                             size_t depth)
{
    std::string_view token = trimmed(value.raw_json_token());
    if (token.empty())
        return simdjson::TAPE_ERROR;
    if (token[0] == '{' || token[0] == '[')
        return scan_container(scanner, key, value, depth + 1);

    if (token[0] != '"') {
        add_node(scanner, key, GB_VALUE_NUMBER, token);
        return simdjson::SUCCESS;
    }

    add_node(scanner, key, GB_VALUE_STRING, {token.data() + 1, token.size() - 2});
    return value.get_raw_json_string().error();
}

error_code scan_members(GbScanner &scanner, ondemand::object object, size_t depth)
{
    for (auto member : object) {
        SIMDJSON_TRY(member.error());
        ondemand::field &field = member.value_unsafe();
        std::string_view key = trimmed(field.key_raw_json_token());
        SIMDJSON_TRY(scan_value(scanner, {key.data() + 1, key.size() - 2}, field.value(), depth));
    }
    return simdjson::SUCCESS;
}

error_code scan_container(GbScanner &scanner, std::string_view key, ondemand::value value,
                          size_t depth)
{
    if (depth > scanner.nesting_limit)
        return simdjson::DEPTH_ERROR;

    size_t index = scanner.count;
    if (value.raw_json_token()[0] == '{') {
        ondemand::object object;
        SIMDJSON_TRY(value.get_object().get(object));
        add_node(scanner, key, GB_VALUE_OBJECT, "");
        SIMDJSON_TRY(scan_members(scanner, object, depth));
    } else {
        ondemand::array array;
        SIMDJSON_TRY(value.get_array().get(array));
        add_node(scanner, key, GB_VALUE_ARRAY, "");
        for (auto element : array) {
            SIMDJSON_TRY(element.error());
            SIMDJSON_TRY(scan_value(scanner, "", element.value_unsafe(), depth));
        }
    }

    scanner.nodes[index].span = static_cast<uint32_t>(scanner.count - index);
    return simdjson::SUCCESS;
}

error_code scan_document(GbScanner &scanner, ondemand::document &document)
{
    ondemand::object object;
    SIMDJSON_TRY(document.get_object().get(object));

    scanner.count = 0;
    add_node(scanner, "", GB_VALUE_OBJECT, "");
    SIMDJSON_TRY(scan_members(scanner, object, 1));
    scanner.nodes[0].span = static_cast<uint32_t>(scanner.count);
    return document.at_end() ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
}

GbScanStatus status_of(error_code code, size_t length)
{
    switch (code) {
    case simdjson::SUCCESS:
        return GB_SCAN_OK;
    case simdjson::EMPTY:
        return GB_SCAN_EMPTY;
    case simdjson::INCORRECT_TYPE:
        return GB_SCAN_NOT_OBJECT;
    case simdjson::UTF8_ERROR:
        return GB_SCAN_NOT_UTF8;
    case simdjson::UNCLOSED_STRING:
        return GB_SCAN_OPEN_STRING;
    case simdjson::UNESCAPED_CHARS:
        return GB_SCAN_CONTROL_CHARACTER;
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
        return GB_SCAN_UNFINISHED;
    case simdjson::TRAILING_CONTENT:
        return GB_SCAN_TRAILING_TEXT;
    case simdjson::DEPTH_ERROR:
        return GB_SCAN_TOO_DEEP;
    case simdjson::MEMALLOC:
        arena_exhausted(length);
    default:
        return GB_SCAN_SYNTAX;
    }
}

} // namespace

GbScanner *scanner_create(GbArena *arena, size_t nesting_limit)
{
    auto *scanner = new (arena_alloc(arena, 1, sizeof(GbScanner))) GbScanner();
    scanner->arena = arena;
    scanner->nesting_limit = nesting_limit;
    return scanner;
}

void scanner_destroy(GbScanner *scanner)
{
    scanner->~GbScanner();
}

GbJsonScan scanner_scan(GbScanner *scanner, GbBytes text)
{
    ondemand::document document;
    error_code code =
        scanner->parser.iterate(text.data, text.length, text.length + GB_PARSE_PADDING)
            .get(document);
    if (code != simdjson::SUCCESS)
        return {status_of(code, text.length), nullptr, 0};

    code = scan_document(*scanner, document);
    const char *place = nullptr;
    if (code == simdjson::SUCCESS || document.current_location().get(place) != simdjson::SUCCESS)
        place = text.data + text.length;
    return {status_of(code, text.length), scanner->nodes, static_cast<size_t>(place - text.data)};
}

GbBytes double_format(char room[GB_DOUBLE_TEXT_SIZE], double real)
{
    const char *end = std::to_chars(room, room + GB_DOUBLE_TEXT_SIZE, real).ptr;
    return {room, static_cast<size_t>(end - room)};
}
