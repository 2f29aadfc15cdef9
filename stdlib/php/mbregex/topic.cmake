minphp_uses(mbstring)

# Oniguruma has a regcomp() and a regexec() of its own, which must not stand in for the C library's in a host.
minphp_topic(OPTIONAL HEADERS oniguruma.h LIBRARIES c onig)
