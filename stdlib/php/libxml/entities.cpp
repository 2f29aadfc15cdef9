#include "stdlib/php/libxml/entities.h"

#include <libxml/entities.h>

#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/text.h"

namespace minphp::libxml {
namespace {

class Expansion {
 public:
  explicit Expansion(xmlDoc* document) : document_(document) {}

  bool admits(std::string_view text) {
    if (fits(text, 0)) return true;
    report_text(nullptr, "Detected an entity reference loop\n");
    return false;
  }

 private:
  bool fits(std::string_view text, int depth) {
    for (std::size_t start = text.find('&'); start != std::string_view::npos; start = text.find('&')) {
      const std::size_t end = text.find(';', start);
      if (end == std::string_view::npos) break;
      const xmlEntity* const entity =
          xmlGetDocEntity(document_, chars(std::string(text.substr(start + 1, end - start - 1))));
      text.remove_prefix(end);
      if (entity == nullptr || entity->etype == XML_INTERNAL_PREDEFINED_ENTITY) continue;
      if (depth == deepest_entity || --references_left_ < 0 || !fits(view(entity->content), depth + 1)) return false;
    }
    return true;
  }

  xmlDoc* document_;
  int references_left_ = 1'000'000;
};

}  // namespace

bool expands_safely(xmlDoc* document, std::string_view text) {
  return (document->intSubset == nullptr && document->extSubset == nullptr) || Expansion(document).admits(text);
}

bool used_entities_expand_safely(xmlDoc* document) {
  Expansion expansion(document);
  for (const xmlDtd* dtd : {document->intSubset, document->extSubset}) {
    for (const xmlNode* each = dtd != nullptr ? dtd->children : nullptr; each != nullptr; each = each->next) {
      if (each->type != XML_ENTITY_DECL || each->children == nullptr) continue;
      if (!expansion.admits(view(reinterpret_cast<const xmlEntity*>(each)->content))) return false;
    }
  }
  return true;
}

}  // namespace minphp::libxml
