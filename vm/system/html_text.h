// Text that the engine itself writes into a page.
#pragma once

#include <string>
#include <string_view>

namespace minphp {

inline std::string html_escaped(std::string_view text) {
  std::string html;
  for (const char& byte : text) {
    html += byte == '&'   ? "&amp;"
            : byte == '<' ? "&lt;"
            : byte == '>' ? "&gt;"
            : byte == '"' ? "&quot;"
                          : std::string_view(&byte, 1);
  }
  return html;
}

}  // namespace minphp
