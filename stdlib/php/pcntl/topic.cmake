minphp_uses()

# It needs no library, but it lets a script fork and replace the process, so a host has to ask for it.
minphp_topic(OPTIONAL)
