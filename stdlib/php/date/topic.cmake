minphp_uses()

# cctz as Abseil ships it. Debian's own libcctz has no static archive, and loading it adds 0.8 ms to every start.
minphp_topic(ALWAYS HEADERS absl/time/time.h ARCHIVES absl_time absl_time_zone absl_int128)
