minphp_uses()

minphp_link_library(minphp_stdlib HEADER pcre2.h NAMES pcre2-8 LARGE)
