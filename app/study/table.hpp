#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace krene::app::study {

/// Findings in rows, which are the same in JSON, CSV and HTML. Only HTML rounds them.
struct Table {
    struct Column {
        enum Look : std::uint8_t { plain, prefixed, percent };

        std::string key; ///< In JSON and CSV.
        std::string heading;
        Look look = plain;
        const char* unit = ""; ///< Follows a prefix.
    };

    std::string explanation;
    std::vector<Column> columns;
    std::vector<nlohmann::ordered_json> rows{}; ///< Each an array of numbers and texts, with null for what is unknown.

    [[nodiscard]] nlohmann::ordered_json to_json() const;
    [[nodiscard]] std::string to_csv() const;
    [[nodiscard]] std::string to_html() const;
};

} // namespace krene::app::study
