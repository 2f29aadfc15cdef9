minphp_uses()

minphp_link_library(minphp_stdlib HEADER crypt.h NAMES crypt LARGE)
minphp_link_library(minphp_stdlib HEADER argon2.h NAMES argon2)
