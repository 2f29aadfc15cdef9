minphp_uses(mbstring)

minphp_topic(OPTIONAL HEADERS oniguruma.h LIBRARIES onig)

# Oniguruma has a regcomp() and a regexec() of its own, which must not stand in for the C library's in a host.
list(PREPEND libraries_of_mbregex -Wl,-lc)
