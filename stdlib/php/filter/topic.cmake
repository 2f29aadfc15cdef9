minphp_uses()

minphp_link_library(minphp_stdlib HEADER utf8proc.h NAMES utf8proc LARGE)
